import { mean, stdev, studentt, sum } from 'jstat';
import type { CallResult, ValueRange } from '../../core/results.ts';
import { round3 } from '../../core/time.ts';
import { valuesOf } from './measures.ts';

const Z_95 = 1.96;

/** Wilson's interval, for a share of `count` independent things. */
function shareRange(share: number, count: number): [number, number] {
  const weight = Z_95 ** 2 / count;
  const reach = Z_95 * Math.sqrt((share * (1 - share)) / count + weight / (4 * count));
  return [-reach, reach].map((side) => (share + weight / 2 + side) / (1 + weight)) as [number, number];
}

/** How many independent values some calls are worth. The more alike a call's own values, the nearer to one each. */
function effectiveCount(calls: readonly number[][]): number {
  const all = calls.flat();
  const perCall = all.length / calls.length;
  if (perCall === 1) return all.length;
  const overall = mean(all);
  const between =
    sum(calls.map((values) => values.length * (mean(values) - overall) ** 2)) / (calls.length - 1);
  const within =
    sum(calls.flatMap((values) => values.map((value) => (value - mean(values)) ** 2))) /
    (all.length - calls.length);
  const likeness =
    between + within === 0 ? 1 : Math.max(0, (between - within) / (between + (perCall - 1) * within));
  // The likeness is itself a guess from few calls, which Student's t allows for.
  const caution = (Z_95 / studentt.inv(0.975, calls.length - 1)) ** 2;
  return (caution * all.length) / (1 + (perCall - 1) * likeness);
}

/** The values between which the true quantile lies. No shape of distribution is assumed, so an end can be unknown. */
export function quantileRange(calls: readonly number[][], fraction: number): ValueRange {
  const sorted = Float64Array.from(calls.flat()).sort();
  const count = effectiveCount(calls);
  const [low, high] = shareRange(fraction, count);
  // All values may lie on one side of it by chance.
  const isBounded = (share: number): boolean => share ** count < 0.025;
  return {
    low: isBounded(1 - fraction) ? sorted[Math.max(0, Math.floor(low * sorted.length) - 1)]! : null,
    high: isBounded(fraction) ? sorted[Math.min(sorted.length - 1, Math.ceil(high * sorted.length))]! : null,
  };
}

function meanRange(values: number[]): ValueRange {
  const reach = (studentt.inv(0.975, values.length - 1) * stdev(values, true)) / Math.sqrt(values.length);
  return { low: round3(Math.max(0, mean(values) - reach)), high: round3(Math.min(1, mean(values) + reach)) };
}

function rateRange(values: number[]): ValueRange {
  const [low, high] = shareRange(mean(values), values.length);
  return { low: round3(Math.max(0, low)), high: round3(Math.min(1, high)) };
}

const RANGES: Record<string, [measure: string, range: (calls: number[][]) => ValueRange]> = {
  response_latency_p50_s: ['response_latency_s', (calls) => quantileRange(calls, 0.5)],
  response_latency_p95_s: ['response_latency_s', (calls) => quantileRange(calls, 0.95)],
  time_to_yield_p95_s: ['time_to_yield_s', (calls) => quantileRange(calls, 0.95)],
  talk_over_ratio: ['talk_over_ratio', (calls) => meanRange(calls.flat())],
  task_success_rate: ['task_success_rate', (calls) => rateRange(calls.flat())],
  entity_fidelity: ['entity_fidelity', (calls) => rateRange(calls.flat())],
};

/** The 95% range of each metric that two or more calls measured. Calls, not turns, are the independent unit. */
export function rangesOf(calls: readonly CallResult[]): Record<string, ValueRange> {
  const ranges = Object.entries(RANGES).flatMap(([metric, [measure, range]]) => {
    const values = calls.map((call) => valuesOf(call)[measure] ?? []).filter(({ length }) => length > 0);
    return values.length > 1 ? [[metric, range(values)] as const] : [];
  });
  return Object.fromEntries(ranges);
}
