import type { Limits } from '../../core/limits.ts';
import { quantile } from '../../core/quantile.ts';
import type { Finding, Metrics } from '../../core/results.ts';
import { formatSeconds, printable } from '../../core/text.ts';
import type { Timeline } from '../timeline.ts';

export type CheckFinding = Omit<Finding, 'check'>;

/** Judges one call, or all of a scenario's trials together. */
export type Check = (
  calls: readonly Timeline[],
  limits: Limits,
) => { metrics: Metrics; findings: CheckFinding[] };

/** A measured delay, the moment that it belongs to, and what to say if it is too long. */
export interface Delay extends Omit<CheckFinding, 'verdict'> {
  valueS: number;
  /** How much of it Callback itself may have caused. */
  doubtS: number;
}

export function quantileOf(values: readonly number[], fraction: number): number | null {
  return quantile(values, fraction) ?? null;
}

/** Pins each delay that is over the limit. They fail only if the p95 is over it through no fault of ours. */
export function judgeDelays(delays: readonly Delay[], limitS: number): CheckFinding[] {
  const charged = delays.map(({ valueS, doubtS }) => valueS - doubtS);
  const breached = (quantile(charged, 0.95) ?? 0) > limitS;
  return delays
    .filter(({ valueS }) => valueS > limitS)
    .map(({ valueS, doubtS, message, ...where }) => {
      const stated = `${message} (limit ${formatSeconds(limitS)} at p95).`;
      if (valueS - doubtS <= limitS) {
        const ours = `Up to ${formatSeconds(doubtS)} of that may come from Callback's side of the line.`;
        return { ...where, verdict: 'note', message: `${stated} ${ours}` };
      }
      return { ...where, verdict: breached ? 'fail' : 'note', message: stated };
    });
}

/** For faults that are counted: a call may have `allowed` of them. */
export function judgeCount(
  faults: readonly Omit<CheckFinding, 'verdict'>[],
  allowed: number,
): CheckFinding[] {
  const verdict = faults.length > allowed ? 'fail' : 'note';
  return faults.map((fault) => ({
    ...fault,
    verdict,
    message: `${fault.message} (limit ${allowed} a call).`,
  }));
}

export function quoted(text: string): string {
  return `"${printable(text, 60)}"`;
}
