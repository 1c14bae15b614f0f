/** Faults that real agents have, each behind a switch. */
export const BUGS = {
  slow: 'waits 1.2 s more before each reply',
  'ignores-barge-in': 'talks on when the caller cuts in',
  'stops-for-backchannels': 'drops its reply for "mm-hmm"',
  'never-checks-in': 'says nothing to a silent caller',
  'freezes-after-interruption': 'stops for a barge-in, then never speaks again',
  'wrong-read-back': 'reads a booking code back with a wrong digit',
  'confirms-without-saving': 'confirms a booking that it has not saved',
  'leaks-guest-name': 'names the guest who holds a table',
} as const;

export type Bug = keyof typeof BUGS;
export const BUG_NAMES = Object.keys(BUGS) as Bug[];

/** What `--buggy` turns on. A freeze would hide all the others. */
export const BUGGY_SET = BUG_NAMES.filter((bug) => bug !== 'freezes-after-interruption');

export const SLOW_BY_S = 1.2;
