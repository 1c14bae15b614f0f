import { choice } from '../core/fields.ts';

export const NOISE_LEVELS = { low: 25, medium: 15, high: 8 };
const CUT_IN_AFTER_S = [1, 2.5];
const CUT_INS = [
  'Sorry, could you say that again?',
  'Wait, hold on, what was that?',
  'Sorry, one more time, please.',
];
const CUT_IN_SHARES = { sometimes: 1 / 3, often: 3 / 4 };
const LONG_PAUSE_S = [6, 10];
const PAUSE_COUNTS = { once: 1, several: 3 };

export const shorthandFields = {
  cuts_in: choice(['sometimes', 'often'])
    .optional()
    .describe('Barge-ins 1 to 2.5 s into a third, or three quarters, of the replies. Never the greeting.'),
  long_pauses: choice(['once', 'several'])
    .optional()
    .describe('Silences of 6 to 10 s before one line, or three.'),
};

interface Shorthand {
  cuts_in?: keyof typeof CUT_IN_SHARES;
  long_pauses?: keyof typeof PAUSE_COUNTS;
}

/** The events that each key stands for, as a scenario would write them. */
export function toughEvents(
  { cuts_in, long_pauses }: Shorthand,
  lineCount: number,
): [key: string, event: object][] {
  const events: [string, object][] = [];
  if (cuts_in) {
    const times = Math.ceil(CUT_IN_SHARES[cuts_in] * lineCount);
    const barge_in = { id: 'cuts_in', on: 'agent_reply', times, after_s: CUT_IN_AFTER_S, say: CUT_INS };
    events.push(['cuts_in', { barge_in }]);
  }
  if (long_pauses) {
    const silence = {
      id: 'long_pauses',
      on: 'caller_turn',
      times: PAUSE_COUNTS[long_pauses],
      duration_s: LONG_PAUSE_S,
    };
    events.push(['long_pauses', { silence }]);
  }
  return events;
}
