import { pick, type Random } from '../core/random.ts';
import { words } from '../core/text.ts';
import type { Turn } from './turn-map.ts';

/** One thing that a hunt does to a call. `type` and `params` are those of a scenario's event. */
export interface Disturbance {
  type: string;
  /** The turn that it is in, or whose line it acts on. Without one, it lasts the whole call. */
  turn?: number;
  /** For a sound: its time in that turn. */
  atS?: number;
  params?: Record<string, unknown>;
}

export type Sound = Disturbance & { turn: number; atS: number };

export function isSound(disturbance: Disturbance): disturbance is Sound {
  return disturbance.atS !== undefined;
}

/** Fewer, and a pause in the middle of a line leaves too little of it to be talked over. */
const LEAST_WORDS_FOR_PAUSE = 5;
const SOUNDS = ['barge_in', 'backchannel', 'cough'];
const SOUNDS_BY_CHECK: Record<string, string[]> = {
  time_to_yield: ['barge_in'],
  false_yield: ['backchannel', 'cough'],
};

export function soundTypesFor(check: string | undefined): string[] {
  return SOUNDS_BY_CHECK[check ?? ''] ?? SOUNDS;
}

interface Condition extends Pick<Disturbance, 'type' | 'params'> {
  /** Which lines it can act on, if it acts on one. */
  fits?(turn: Turn): boolean;
  /** Whether it speaks English, or says something that could change what a script achieves. */
  isTalkative?: boolean;
  /** The check that hardly fails without it. */
  provokes?: string;
}

const anyLine = (): boolean => true;

/** None is harsher than in the built-in suite. What the hunt adds is their meeting with a sound. */
const CONDITIONS: Condition[] = [
  { type: 'noise', params: { snr_db: 20 }, provokes: 'spurious_reply' },
  {
    type: 'pause',
    params: { duration_s: 0.6 },
    fits: ({ text = '' }) => words(text).length >= LEAST_WORDS_FOR_PAUSE,
    provokes: 'cut_off_caller',
  },
  { type: 'echo', params: { level_db: -25 }, provokes: 'spurious_reply' },
  { type: 'silence', params: { duration_s: 9 }, fits: anyLine, provokes: 'silence_reprompt' },
  { type: 'packet_loss', params: { pct: 3 } },
  {
    type: 'side_talk',
    params: { on: 'caller_turn' },
    fits: anyLine,
    isTalkative: true,
    provokes: 'spurious_reply',
  },
  { type: 'jitter', params: { ms: 40 } },
  { type: 'outage', params: { duration_s: 1.5 }, fits: anyLine },
  { type: 'dtmf', params: { digits: '5' }, fits: anyLine, isTalkative: true },
];

export interface Setting {
  turns: readonly Turn[];
  check?: string;
  /** Whether the caller may say and key things that are not in the script. */
  isFree: boolean;
  /** Whether a line is synthesised, and so can be taken apart. */
  isSpoken(turn: Turn): boolean;
}

export function isProvoked(check: string | undefined): boolean {
  return check !== undefined && CONDITIONS.some(({ provokes }) => provokes === check);
}

/** One of each condition that suits the scenario, each on a line that the seed picks. */
export function conditionsFor({ turns, check, isFree, isSpoken }: Setting, random: Random): Disturbance[] {
  const wanted = CONDITIONS.filter(({ provokes }) => !isProvoked(check) || provokes === check);
  return wanted.flatMap(({ type, params, fits, isTalkative }) => {
    if (isTalkative && !isFree) return [];
    if (!fits) return { type, params };
    const lines = turns.filter(
      (turn) => turn.index > 0 && turn.lengthS > 0 && fits(turn) && (type !== 'pause' || isSpoken(turn)),
    );
    return lines.length > 0 ? { type, params, turn: pick(random, lines).index } : [];
  });
}
