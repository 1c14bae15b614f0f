import { z } from 'zod';
import { choice, number } from '../core/fields.ts';
import { between, type Random } from '../core/random.ts';
import { FRAME_S } from '../core/time.ts';

export const idField = z.string().trim().min(1).max(120).optional().describe('A name for it in the results.');

export const turnFields = {
  id: idField,
  turn: number(z.int().min(1)).optional().describe('The one turn to act on, from 1.'),
  every: number(z.int().min(1)).optional().describe('Act on every nth turn instead.'),
};

export const timesField = number(z.int().min(1))
  .optional()
  .describe('Act on this many turns instead, which the seed picks.');

export interface TurnTrigger {
  turn?: number;
  every?: number;
  times?: number;
}

/** Runs even when other fields are wrong, so that all problems show at once. */
export const alwaysChecked = {
  when: ({ value }: { value: unknown }): boolean => typeof value === 'object' && value !== null,
};

export function countGiven(value: unknown, keys: readonly string[]): number {
  return keys.filter((key) => (value as Record<string, unknown>)[key] !== undefined).length;
}

export function exactlyOneOf(first: string, second: string) {
  return z.refine((value) => countGiven(value, [first, second]) === 1, {
    error: `needs either "${first}" or "${second}", and not both.`,
    ...alwaysChecked,
  });
}

export const needsTurn = exactlyOneOf('turn', 'every');

export const needsTurnOrTime = z.refine<TurnTrigger & { on: string; at_s?: number }>(
  (value) =>
    countGiven(value, ['at_s', 'turn', 'every']) === 1 &&
    (value.on === 'time') === (value.at_s !== undefined),
  { error: 'needs one of "turn" and "every", or else "on: time" with "at_s".' },
);

export const callerTurnFields = {
  on: choice(['caller_turn']).default('caller_turn').describe('Counts the lines of the script.'),
  ...turnFields,
};

export function matchesTurn({ turn, every }: TurnTrigger, count: number | undefined): boolean {
  if (count === undefined) return false;
  return every === undefined ? count === turn : count % every === 0;
}

/** Says whether to act on a turn, given how often it has acted. A pick that came to nothing is made up for later. */
export function turnPicker(trigger: TurnTrigger, turnCount: number, random: Random) {
  return (count: number | undefined, timesActed: number): boolean => {
    if (trigger.times === undefined || count === undefined) return matchesTurn(trigger, count);
    const turnsLeft = Math.max(1, turnCount - count + 1);
    return random() < (trigger.times - timesActed) / turnsLeft;
  };
}

export type Seconds = number | [number, number];

/** A number of seconds, or the two ends of a range for the seed to draw from. */
export function secondsOrRange(seconds: z.ZodNumber) {
  const range = z.tuple([number(seconds), number(seconds)]).refine(([low, high]) => low <= high, {
    error: 'must have its lower number first.',
  });
  return z.union([number(seconds), range]);
}

export function drawSeconds(seconds: Seconds, random: Random): number {
  return typeof seconds === 'number' ? seconds : between(random, ...seconds);
}

export const windowFields = {
  id: idField,
  from_s: number(z.number().min(0)).default(0).describe('When it begins.'),
  to_s: number(z.number().positive()).optional().describe('When it ends. By default, with the call.'),
};

interface Window {
  from_s: number;
  to_s?: number;
}

export const orderedWindow = z.refine<Window>(({ from_s, to_s }) => to_s === undefined || to_s > from_s, {
  error: 'must be later than from_s.',
  path: ['to_s'],
});

export function inWindow({ from_s, to_s }: Window, frameNumber: number): boolean {
  const atS = frameNumber * FRAME_S;
  return atS >= from_s && (to_s === undefined || atS < to_s);
}

export function windowInCall({ from_s, to_s }: Window, durationS: number): { t_s: number; end_s: number } {
  return { t_s: Math.min(from_s, durationS), end_s: Math.min(to_s ?? durationS, durationS) };
}
