import { z } from 'zod';
import { number } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { callerTurnFields, needsTurn } from './triggers.ts';

export const rateChange = defineDisturbance({
  schema: z
    .strictObject({
      ...callerTurnFields,
      rate: number(z.number().gt(0.5).max(2)).describe('In place of `caller.speaking_rate`.'),
    })
    .check(needsTurn)
    .describe('The caller speaks faster or slower from a line on. WAV files keep their pace.'),

  reshape({ turn, every, rate }, lineNumber, line) {
    const hasBegun = lineNumber >= (turn ?? every)!;
    return hasBegun && line.say !== undefined ? { ...line, rate } : undefined;
  },
});
