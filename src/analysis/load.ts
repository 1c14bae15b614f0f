import { MAX_FRAME_LATE_P99_MS } from '../core/bounds.ts';
import type { EndReason } from '../core/events.ts';
import { quantile } from '../core/quantile.ts';
import { type Level, type Load, type ScenarioResult, type Stage, worstVerdict } from '../core/results.ts';
import { plural } from '../core/text.ts';
import type { JudgedCall, JudgedScenario } from './judge.ts';

const DROPPED_ENDS: readonly (EndReason | undefined)[] = ['no_connection', 'busy', 'connection_lost'];
/** This machine has run out of sockets. */
const OUR_SHORTAGE = /\b(EMFILE|ENFILE|EADDRNOTAVAIL|ENOBUFS)\b/;
const CAUSE = 'It has reached a limit on connections or workers, or has crashed. See its own log.';

function latestMs(trials: readonly JudgedCall[]): number {
  return Math.max(0, ...trials.map(({ result }) => result.harness.frame_late_p99_ms));
}

/** Why Callback itself did not put the load on that it should have. */
export function whyNotHeld({ concurrency, peak }: Stage, lateMs: number): string | undefined {
  const remedy = 'Use a larger or a quieter machine.';
  if (lateMs > MAX_FRAME_LATE_P99_MS)
    return `Callback's own frames were ${Math.round(lateMs)} ms late at p99 (limit ${MAX_FRAME_LATE_P99_MS} ms). ${remedy}`;
  return peak < concurrency
    ? `Only ${plural(peak, 'call')} of ${concurrency} were up at once. Use a longer script, or a larger machine.`
    : undefined;
}

/** Elsewhere a call with no connection did not run. Under load, an agent that takes other calls has failed it. */
function underLoad(
  { scenario, trials }: JudgedScenario,
  dropped: readonly JudgedCall[],
  notHeld: string | undefined,
): ScenarioResult {
  const own = trials.filter((call) => dropped.includes(call));
  if (own[0]) {
    const { id: call, duration_s, reason } = own[0].result;
    const message = `The agent refused or dropped ${own.length} of ${plural(trials.length, 'call')}. ${reason}`;
    const where = { call, at_s: duration_s, end_s: duration_s };
    const finding = { check: 'load', verdict: 'fail', ...where, message, usual_cause: CAUSE } as const;
    return { ...scenario, verdict: 'fail', reason: undefined, findings: [finding, ...scenario.findings] };
  }
  const stands = !notHeld || scenario.verdict === 'fail' || scenario.verdict === 'not_run';
  return stands ? scenario : { ...scenario, verdict: 'not_run', reason: notHeld };
}

function reasonOf(scenarios: readonly ScenarioResult[]): string | undefined {
  const failures = scenarios.flatMap(({ findings }) => findings.filter(({ verdict }) => verdict === 'fail'));
  const checks = failures.map(({ check }) => (check === 'load' ? 'refused or dropped calls' : check));
  return [...new Set(checks)].join(', ') || scenarios.find(({ reason }) => reason)?.reason;
}

function judgeStage(
  stage: Stage,
  all: readonly JudgedScenario[],
): { level: Level; scenarios: ScenarioResult[] } {
  const hasAnswered = all.some(({ trials }) => trials.some(({ timeline }) => timeline));
  const own = all.filter(({ scenario }) => stage.scenarios.includes(scenario.id));
  const trials = own.flatMap((judged) => judged.trials);
  const dropped = trials.filter(
    ({ end, result }) => hasAnswered && DROPPED_ENDS.includes(end) && !OUR_SHORTAGE.test(result.reason!),
  );
  const scenarios = own.map((judged) => underLoad(judged, dropped, whyNotHeld(stage, latestMs(trials))));
  const latenciesS = trials.flatMap(
    ({ timeline }) => timeline?.replies.map(({ latencyS }) => latencyS) ?? [],
  );
  const level: Level = {
    concurrency: stage.concurrency,
    peak: stage.peak,
    scenarios: stage.scenarios,
    verdict: worstVerdict(scenarios.map(({ verdict }) => verdict)),
    reason: reasonOf(scenarios),
    calls: trials.length,
    failed: trials.filter(({ result }) => result.verdict === 'fail').length,
    dropped: dropped.length,
    latency_p50_s: quantile(latenciesS, 0.5) ?? null,
    latency_p95_s: quantile(latenciesS, 0.95) ?? null,
    latency_limit_s: Math.min(...scenarios.map(({ limits }) => limits.response_latency_p95_s!)),
    frame_late_p99_ms: latestMs(trials),
  };
  return { level, scenarios };
}

/** Judges each level of a load test. Every scenario belongs to one stage, and the stages rise. */
export function judgeLoad(
  stages: readonly Stage[],
  judged: readonly JudgedScenario[],
): { load: Load; scenarios: ScenarioResult[] } {
  const outcomes = stages.map((stage) => judgeStage(stage, judged));
  const levels = outcomes.map(({ level }) => level);
  const breaksAt = levels.find(({ verdict }) => verdict === 'fail')?.concurrency;
  const held = levels.findLast(
    ({ verdict, concurrency }) =>
      verdict !== 'not_run' && concurrency < (breaksAt ?? Number.POSITIVE_INFINITY),
  );
  return {
    load: { breaks_at: breaksAt ?? null, holds_at: held?.concurrency ?? null, levels },
    scenarios: outcomes.flatMap(({ scenarios }) => scenarios),
  };
}
