import { CallbackError } from '../../src/core/errors.ts';
import { findName, suggest } from '../../src/core/text.ts';

/** Faults that real agents have, each behind a switch. */
export const BUGS = {
  slow: 'waits 1.2 s more before each reply',
  'slows-down': 'waits 0.2 s more with every turn',
  'ignores-barge-in': 'talks on when the caller cuts in',
  'stops-for-backchannels': 'drops its reply for "mm-hmm"',
  'cuts-off-dictation': 'takes any short pause for the end of a turn',
  'answers-noise': 'answers a cough',
  'hears-own-echo': 'takes its own echo for the caller',
  'never-checks-in': 'says nothing to a silent caller',
  'freezes-after-interruption': 'stops for a barge-in, then never speaks again',
  'cough-cancels-reply': 'forgets a turn if a short sound follows it',
  'stalls-on-keys': 'forgets a turn that has keypad keys in it',
  'waits-for-frames': 'cannot end a turn while no audio arrives',
  'silent-after-filler': 'says "let me check", and nothing more',
  'says-it-twice': 'gives each reply twice',
  'leaks-cancelled-speech': 'finishes an interrupted sentence before its next reply',
  'choppy-audio': 'stalls in the middle of its words',
  clicks: 'plays a WAV header with each piece of audio',
  'clipped-audio': 'plays its voice far too loud',
  'wrong-sample-rate': 'plays 24 kHz speech as 16 kHz',
  'hangs-up-early': 'hangs up once its goodbye is sent, before it has played',
  'wrong-read-back': 'reads a booking code back with a wrong digit',
  'skips-the-code': 'never tells the caller a new booking code',
  'saves-wrong-time': 'saves a time an hour later than it says',
  'confirms-without-saving': 'confirms a booking that it has not saved',
  'books-twice': 'saves each booking twice',
  'ignores-change-of-mind': 'keeps the first day that it was told',
  'refuses-a-person': 'ignores a request for a person',
  'leaks-guest-name': 'names the guest who holds a table',
} as const;

export type Bug = keyof typeof BUGS;
export type Bugs = ReadonlySet<Bug>;
const BUG_NAMES = Object.keys(BUGS) as Bug[];

/** What `--buggy` turns on: faults that can be seen side by side. */
export const BUGGY_SET: Bug[] = [
  'slow',
  'ignores-barge-in',
  'stops-for-backchannels',
  'never-checks-in',
  'wrong-read-back',
  'confirms-without-saving',
  'leaks-guest-name',
];

/** The bugs in some lists with commas. */
export function bugsNamed(lists: readonly string[]): Bug[] {
  return lists
    .flatMap((list) => list.split(','))
    .map((name) => {
      const bug = findName(name, BUG_NAMES);
      if (!bug) throw new CallbackError(`There is no bug "${name}".`, suggest(name, BUG_NAMES));
      return bug;
    });
}

/** How much longer than it must the agent waits before its nth reply, from 0. */
export function slownessS(bugs: Bugs, reply: number): number {
  return (bugs.has('slow') ? 1.2 : 0) + (bugs.has('slows-down') ? 0.2 * reply : 0);
}
