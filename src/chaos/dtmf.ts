import { z } from 'zod';
import { choice, keypadKeys, number } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { callerTurnFields, matchesTurn, needsTurnOrTime } from './triggers.ts';

export const dtmf = defineDisturbance({
  schema: z
    .strictObject({
      ...callerTurnFields,
      on: choice(['caller_turn', 'time'])
        .default('caller_turn')
        .describe('`caller_turn` presses the keys just after that line; `time` presses them at `at_s`.'),
      at_s: number(z.number().min(0)).optional().describe('Seconds into the call.'),
      digits: keypadKeys().describe(
        'The keys, five a second. Put them in quotes, as YAML reads `#` and `*` otherwise.',
      ),
      send: choice(['both', 'events', 'tones'])
        .default('both')
        .describe("`events` are the transport's own keypad messages; `tones` are in the audio."),
    })
    .check(needsTurnOrTime)
    .describe('The caller presses keys. After a line, the reply is timed from the last key.'),

  start(params) {
    const keys = { digits: params.digits, events: params.send !== 'tones', tones: params.send !== 'events' };
    let dueS = params.at_s ?? Number.POSITIVE_INFINITY;
    return {
      keysAfter: (line) => (matchesTurn(params, line) ? keys : undefined),
      keysAt(nowS) {
        if (nowS < dueS) return undefined;
        dueS = Number.POSITIVE_INFINITY;
        return keys;
      },
    };
  },
});
