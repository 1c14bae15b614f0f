import type { Level, Load } from '../core/results.ts';
import { formatSeconds } from '../core/text.ts';

export const LEVEL_HEADINGS = [
  'At once',
  'Calls',
  'Reply p50',
  'Reply p95',
  'Failed',
  'Dropped',
  "Callback's lateness",
];

export function levelCells(level: Level): string[] {
  const { concurrency, calls, latency_p50_s, latency_p95_s, failed, dropped, frame_late_p99_ms } = level;
  const latencies = [latency_p50_s, latency_p95_s].map((valueS) =>
    valueS === null ? '-' : formatSeconds(valueS),
  );
  return [concurrency, calls, ...latencies, failed, dropped, `${frame_late_p99_ms.toFixed(1)} ms`].map(
    String,
  );
}

/** Such as "Breaks at 8 calls at once (response_latency); holds at 4". */
export function loadHeadline({ breaks_at, holds_at, levels }: Load): string {
  const atOnce = (count: number): string => (count === 1 ? '1 call' : `${count} calls at once`);
  if (breaks_at !== null) {
    const { reason } = levels.find(({ concurrency }) => concurrency === breaks_at)!;
    return `Breaks at ${atOnce(breaks_at)} (${reason})${holds_at === null ? '' : `; holds at ${holds_at}`}`;
  }
  const last = levels.at(-1)!;
  if (holds_at === null) return `Not measured at ${atOnce(last.concurrency)}`;
  return `Holds at ${atOnce(holds_at)}${last.verdict === 'not_run' ? `; not measured at ${last.concurrency}` : ', the most that was tried'}`;
}
