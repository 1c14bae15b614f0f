import { z } from 'zod';
import { defineDisturbance } from './disturbance.ts';
import { needsAnchor } from './interjections.ts';
import { callerTurnFields, drawSeconds, secondsOrRange, timesField, turnPicker } from './triggers.ts';

export const silence = defineDisturbance({
  schema: z
    .strictObject({
      ...callerTurnFields,
      times: timesField,
      duration_s: secondsOrRange(z.number().positive().max(600))
        .default(6)
        .describe('How long, or a range. A missing check-in shows only if it outlasts `silence_reprompt_s`.'),
    })
    .check(needsAnchor)
    .describe('The caller says nothing before a line. The agent should check in.'),

  start(params, { random, lineCount }) {
    const picks = turnPicker(params, lineCount, random);
    let timesActed = 0;
    return {
      silenceBefore(line) {
        if (!picks(line, timesActed)) return 0;
        timesActed++;
        return drawSeconds(params.duration_s, random);
      },
    };
  },
});
