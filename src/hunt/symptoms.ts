import { landedOnly } from '../analysis/reaction.ts';
import type { CallResult, Finding } from '../core/results.ts';
import { eventId } from './author.ts';
import { type Disturbance, isSound } from './kinds.ts';
import type { Tried } from './lab.ts';
import { anchorAt, type Turn } from './turn-map.ts';

/** No check fails for it, as a connection can break by chance. It is a bug if one disturbance breaks it again. */
export const DROPPED = 'connection_lost';
/** These are judged by what the whole script achieves. */
export const WHOLE_CALL_CHECKS = ['fact', 'must_say', 'state', 'latency_creep'];
/** After one of these, the rest of a call tests nothing. */
export const FATAL_CHECKS = ['dead_air', 'early_hangup', DROPPED];
/** These fail in the wake of others. */
const CONSEQUENCES = [...WHOLE_CALL_CHECKS, 'talk_over'];
const SAME_MOMENT_S = 0.1;

export interface Symptom {
  finding: Finding;
  /** The disturbances that had begun by then, the likeliest cause first. */
  suspects: Disturbance[];
  /** The same, as each would be placed if it were alone. */
  unshifted: Disturbance[];
  /** How many lines the caller had begun by then. */
  lineCount: number;
  /** The checks that had failed by then. */
  earlierChecks: string[];
}

/** When a case's disturbance began in the call, if it did. */
export function startOf({ test, result }: Tried, disturbance: Disturbance): number | undefined {
  const id = eventId(test.disturbances.indexOf(disturbance));
  return result.disturbances.find((acted) => acted.id === id)?.at_s ?? undefined;
}

export function failuresOf({ result, end }: Pick<Tried, 'result' | 'end'>): Finding[] {
  if (end !== DROPPED) return result.findings.filter(({ verdict }) => verdict === 'fail');
  const { id: call, duration_s, reason } = result;
  return [{ check: DROPPED, verdict: 'fail', call, at_s: duration_s, end_s: duration_s, message: reason! }];
}

/** Whether a call says anything about the agent. */
export function isTelling({ timeline, end }: Tried): boolean {
  return timeline !== undefined || end === DROPPED;
}

function linesBegunBy({ speech }: CallResult, atS: number): number {
  const others = ['probe', 'barge_in', 'backchannel', 'cough', 'side_talk'];
  return speech.caller.filter(({ kind, start_s }) => !others.includes(kind) && start_s <= atS).length;
}

/** An agent that paused for an earlier sound is that much less far into its reply when the next one comes. */
export function withoutShift(tried: Tried, disturbance: Disturbance, turns: readonly Turn[]): Disturbance {
  const startS = startOf(tried, disturbance);
  if (!isSound(disturbance) || startS === undefined) return disturbance;
  const { on, after_s } = anchorAt(turns[disturbance.turn]!, disturbance.atS);
  if (on === 'thinking_gap') return disturbance;
  if (on === 'agent_pause') {
    // It may have been timed from a pause that an earlier sound caused, and not from the reply's own.
    const quietS =
      startS - (tried.timeline?.sounds.findLast(({ start_s }) => start_s < startS)?.end_s ?? startS);
    const isEarly = quietS > 0 && quietS < after_s - SAME_MOMENT_S;
    return isEarly ? { ...disturbance, atS: disturbance.atS - after_s + quietS } : disturbance;
  }
  const pausesS = landedOnly(tried.timeline?.backchannels ?? [])
    .filter(({ outcome, stopS = 0 }) => outcome === 'resumed' && stopS > startS - after_s && stopS < startS)
    .map(({ stopS = 0, pauseS = 0 }) => Math.min(pauseS, startS - stopS));
  return { ...disturbance, atS: pausesS.reduce((atS, pauseS) => atS - pauseS, disturbance.atS) };
}

function symptomOf(tried: Tried, finding: Finding, turns: readonly Turn[]): Symptom {
  const begun = tried.test.disturbances
    .map((disturbance) => ({ disturbance, atS: startOf(tried, disturbance) ?? Number.POSITIVE_INFINITY }))
    .filter(({ atS }) => atS <= finding.end_s)
    .sort((a, b) => b.atS - a.atS)
    .map(({ disturbance }) => disturbance);
  // A condition of the whole call is as near to the failure as any sound but the last.
  const [last, rest] = [begun.slice(0, 1), begun.slice(1)];
  const suspects = [...last, ...rest.filter((one) => !isSound(one)), ...rest.filter(isSound)];
  const unshifted = suspects.map((suspect) => withoutShift(tried, suspect, turns));
  const lineCount = linesBegunBy(tried.result, finding.end_s);
  const earlierChecks = failuresOf(tried).flatMap(({ check, at_s }) => (at_s < finding.end_s ? check : []));
  return { finding, suspects, unshifted, lineCount, earlierChecks };
}

/** What went wrong in a call, gravest and then earliest first, among the checks that are hunted. */
export function symptomsOf(
  tried: Tried,
  turns: readonly Turn[],
  isHunted: (check: string) => boolean,
): Symptom[] {
  const failures = failuresOf(tried).filter(({ check }) => isHunted(check));
  const gravity = ({ check }: Finding): number => Number(FATAL_CHECKS.includes(check));
  const causes = failures.filter(({ check }) => !CONSEQUENCES.includes(check));
  return (causes.length > 0 ? causes : failures)
    .toSorted((a, b) => gravity(b) - gravity(a) || a.at_s - b.at_s)
    .map((finding) => symptomOf(tried, finding, turns));
}
