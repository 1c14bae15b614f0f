import { z } from 'zod';
import { choice, number } from '../core/fields.ts';
import { clipSpans, type Span } from '../core/spans.ts';
import { FRAME_S, round3 } from '../core/time.ts';
import { defineDisturbance } from './disturbance.ts';
import { matchesTurn, needsTurnOrTime, turnFields } from './triggers.ts';

/** By default it takes this much of the line with it, so that it begins in a word. */
const BEFORE_END_S = 0.1;

export const outage = defineDisturbance({
  schema: z
    .strictObject({
      on: choice(['caller_turn', 'time'])
        .default('caller_turn')
        .describe('`caller_turn` begins it in that line; `time` begins it at `at_s`.'),
      ...turnFields,
      at_s: number(z.number().min(0)).optional().describe('Seconds into the call.'),
      after_s: number(z.number().min(0).max(60))
        .optional()
        .describe("Offset from the line's first sound. By default it begins in the last word."),
      duration_s: number(z.number().min(0.1).max(600))
        .default(2)
        .describe('How long. An agent that waits for frames shows only if it lasts over 6 s.'),
    })
    .check(needsTurnOrTime)
    .describe(
      'No frames at all come from the caller for a while, as when a phone is muted or loses its signal.',
    ),

  start(params) {
    const spans: Span[] = [];
    const begin = (atS: number): void => {
      const start_s = round3(Math.floor(atS / FRAME_S) * FRAME_S);
      spans.push({ start_s, end_s: round3(start_s + params.duration_s) });
    };
    if (params.at_s !== undefined) begin(params.at_s);
    return {
      onLine(line, { start_s, end_s }) {
        if (!matchesTurn(params, line)) return;
        begin(
          params.after_s === undefined ? Math.max(start_s, end_s - BEFORE_END_S) : start_s + params.after_s,
        );
      },
      isDown: (nowS) => spans.some(({ start_s, end_s }) => nowS >= start_s && nowS < end_s),
      effect(durationS) {
        const outages = clipSpans(spans, { start_s: 0, end_s: durationS });
        const [t_s, end_s] = [outages[0]?.start_s ?? durationS, outages.at(-1)?.end_s ?? durationS];
        return { t_s, end_s, landed: outages.length > 0, outages };
      },
    };
  },
});
