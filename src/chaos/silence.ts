import { z } from 'zod';
import { number } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { callerTurnFields, matchesTurn, needsTurn } from './triggers.ts';

export const silence = defineDisturbance({
  schema: z
    .strictObject({
      ...callerTurnFields,
      duration_s: number(z.number().positive().max(600))
        .default(6)
        .describe('How long. A missing check-in shows only if it outlasts `silence_reprompt_s`.'),
    })
    .check(needsTurn)
    .describe('The caller says nothing before a line. The agent should check in.'),

  start: (params) => ({
    silenceBefore: (line) => (matchesTurn(params, line) ? params.duration_s : 0),
  }),
});
