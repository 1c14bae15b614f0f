import { formatSeconds } from '../core/text.ts';
import { type Disturbance, isSound } from './kinds.ts';
import type { Tried } from './lab.ts';
import type { Shrunk } from './shrink.ts';
import { FATAL_CHECKS, failuresOf, type Symptom } from './symptoms.ts';
import { type Anchor, anchorAt, type Turn } from './turn-map.ts';
import { isInWindow, isWide, middleOf } from './window.ts';

const ANCHOR_NAMES: Record<Anchor['on'], string> = {
  connect: 'after the call connects',
  thinking_gap: "after the caller's line",
  greeting: 'into the greeting',
  agent_reply: 'into the reply',
  agent_pause: 'after the agent falls silent',
  agent_resume: 'after the agent goes on from a pause',
};

export interface Bug extends Shrunk {
  id: string;
  check: string;
  /** The calls that were placed to see how often it fails, and those of them that did. */
  trials: Tried[];
  failures: Tried[];
  duplicates: number;
}

/** Whether a disturbance is what a bug takes, or the last part of that. */
export function setsOff({ test, window }: Bug, disturbance: Disturbance, turns: readonly Turn[]): boolean {
  if (!window) return test.disturbances.some(({ type }) => type === disturbance.type);
  return isSound(disturbance) && isInWindow(window, turns[disturbance.turn]!, disturbance);
}

/** Whether a check is one that fails when this bug strikes. An agent that has frozen can fail any. */
export function canFail(bug: Bug, check: string): boolean {
  if (check === bug.check || (isFatal(bug) && bug.window)) return true;
  return bug.failures.every((call) => failuresOf(call).some((finding) => finding.check === check));
}

/** A race can leave the agent in a state that fails a milder check before its next turn is disturbed. */
export function isAftermath(bug: Bug, symptom: Symptom, turns: readonly Turn[]): boolean {
  const { finding, unshifted, earlierChecks } = symptom;
  const sounds = unshifted.filter(isSound);
  if (!bug.window || isWide(bug.window) || FATAL_CHECKS.includes(finding.check)) return false;
  const inLastTurn = sounds.filter(({ turn }) => turn === sounds[0]!.turn);
  return earlierChecks.includes(bug.check) && inLastTurn.some((sound) => setsOff(bug, sound, turns));
}

export function isFatal({ check }: Bug): boolean {
  return FATAL_CHECKS.includes(check);
}

/** From the anchor that the bug's file uses, so it can begin before that. */
export function windowOf({ window }: Bug): { from_s: number; to_s: number; anchor: Anchor['on'] } | null {
  if (!window) return null;
  const { on, after_s } = anchorAt(window.turn, middleOf(window));
  const fromAnchor = (atS: number): number => Number((atS - middleOf(window) + after_s).toFixed(2));
  return { from_s: fromAnchor(window.fromS), to_s: fromAnchor(window.toS), anchor: on };
}

/** Such as "cough 0.40 to 0.58 s into the reply, with noise". */
export function recipeOf(bug: Bug, turns: readonly Turn[]): string {
  const { test, window, isRough } = bug;
  const parts = test.disturbances.map((one) => {
    if (!isSound(one)) return one.type;
    const { on, after_s } = anchorAt(turns[one.turn]!, one.atS);
    const { from_s = after_s, to_s = after_s } =
      (window && one.atS === middleOf(window) && windowOf(bug)) || {};
    if (from_s < 0 && to_s >= 0)
      return `${one.type} from ${formatSeconds(-from_s)} before to ${formatSeconds(to_s)} ${ANCHOR_NAMES[on]}`;
    const time = from_s === to_s ? formatSeconds(to_s) : `${from_s.toFixed(2)} to ${formatSeconds(to_s)}`;
    return `${one.type} ${time} ${ANCHOR_NAMES[on]}`;
  });
  const caveat = isRough ? ' (the budget ended before it was fully cut down)' : '';
  return (parts.join(', with ') || 'no disturbance') + caveat;
}
