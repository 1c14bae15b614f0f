import type { CallResult, Finding, Results, ScenarioResult, Verdict } from '../core/results.ts';
import { needsUrlAgain } from '../core/target.ts';
import { formatSeconds, percent, plural } from '../core/text.ts';

export const VERDICT_LABELS: Record<Verdict, string> = {
  pass: 'PASS',
  fail: 'FAIL',
  review: 'REVIEW',
  not_run: 'NOT RUN',
};

const COUNTED_AS: Record<Verdict, string> = {
  fail: 'failed',
  not_run: 'did not run',
  review: 'to review',
  pass: 'passed',
};

/** Such as "3 scenarios: 1 failed, 2 passed". */
export function tally({ scenarios }: Results): string {
  const counts = Object.entries(COUNTED_AS).flatMap(([verdict, label]) => {
    const count = scenarios.filter((scenario) => scenario.verdict === verdict).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  return `${plural(scenarios.length, 'scenario')}: ${counts.join(', ')}`;
}

const SHOWN_METRICS = [
  { metric: 'response_latency_p50_s', label: 'reply p50', format: formatSeconds },
  { metric: 'response_latency_p95_s', label: 'reply p95', format: formatSeconds },
  { metric: 'response_latency_max_s', label: 'reply max', format: formatSeconds },
  { metric: 'first_reply_s', label: 'first reply', format: formatSeconds },
  { metric: 'time_to_yield_p95_s', label: 'yield p95', format: formatSeconds },
  { metric: 'talk_over_ratio', label: 'talk-over', format: percent },
  { metric: 'false_yields', label: 'false yields', format: String },
  { metric: 'silence_reprompt_s', label: 'check-in', format: formatSeconds },
  { metric: 'unanswered_turns', label: 'unanswered', format: String },
];

export interface Reading {
  label: string;
  value: string;
  limit?: string;
  over: boolean;
}

/** The metrics that were measured, ready to show. */
export function readings({ metrics, limits }: Pick<ScenarioResult, 'metrics' | 'limits'>): Reading[] {
  return SHOWN_METRICS.flatMap(({ metric, label, format }) => {
    const [value, limit] = [metrics[metric], limits[metric]];
    if (value === null || value === undefined) return [];
    const hasLimit = limit !== undefined;
    return {
      label,
      value: format(value),
      limit: hasLimit ? format(limit) : undefined,
      over: hasLimit && value > limit,
    };
  });
}

export function describeFinding({ call, check, at_s, message }: Finding): string {
  return `${check} at ${formatSeconds(at_s)} in ${call}: ${message}`;
}

/** The arguments of the command that places a call again. `run` is ready for a shell. */
export function replayArguments(call: CallResult, run: string): string {
  return `replay ${call.id} --run ${run}${needsUrlAgain(call.agent, call.transport.name) ? ' --agent "$AGENT_URL"' : ''}`;
}

/** The call that best shows why a scenario did not pass, if it got as far as dialling. */
export function callToReplay({ calls }: Results, scenario: ScenarioResult): CallResult | undefined {
  const failing = scenario.findings.find(({ verdict }) => verdict === 'fail');
  if (failing) return calls.find(({ id }) => id === failing.call);
  if (scenario.verdict === 'pass') return undefined;
  return calls.find((call) => call.scenario === scenario.id && call.verdict === 'not_run' && call.recording);
}
