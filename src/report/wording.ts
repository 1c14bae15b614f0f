import { MEASURES } from '../core/measures.ts';
import type { CallResult, Change, Finding, Results, ScenarioResult, Verdict } from '../core/results.ts';
import { needsUrlAgain } from '../core/target.ts';
import { formatSeconds, percent, plural } from '../core/text.ts';
import { describeBug, huntHeadline } from './hunt-wording.ts';
import { loadHeadline } from './load-wording.ts';
import { describeRange } from './ranges.ts';

export const VERDICT_LABELS: Record<Verdict, string> = {
  pass: 'PASS',
  fail: 'FAIL',
  review: 'REVIEW',
  not_run: 'NOT RUN',
};

export const AUDIO_LATER =
  'To save time, some calls have no audio in the report yet. `callback report` adds it.';

export const WORST_FIRST: Verdict[] = ['fail', 'not_run', 'review', 'pass'];

const COUNTED_AS: Record<Verdict, string> = {
  fail: 'failed',
  not_run: 'did not run',
  review: 'to review',
  pass: 'passed',
};

/** Such as "3 scenarios: 1 failed, 2 passed". */
export function tally({ scenarios, load, hunt, verdict: overall }: Results): string {
  if (hunt) return huntHeadline(hunt, overall);
  if (load) return loadHeadline(load);
  const counts = Object.entries(COUNTED_AS).flatMap(([verdict, label]) => {
    const count = scenarios.filter((scenario) => scenario.verdict === verdict).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  return `${plural(scenarios.length, 'scenario')}: ${counts.join(', ')}`;
}

interface ShownMetric {
  metric: string;
  label: string;
  format(value: number): string;
  /** Whether its limit is the least that it may be. */
  isLeast?: boolean;
  /** Whether it is shown only when it is not 0. */
  isRare?: boolean;
}

const SHOWN_METRICS: ShownMetric[] = [
  { metric: 'response_latency_p50_s', label: 'reply p50', format: formatSeconds },
  { metric: 'response_latency_p95_s', label: 'reply p95', format: formatSeconds },
  { metric: 'response_latency_max_s', label: 'reply max', format: formatSeconds },
  { metric: 'first_reply_s', label: 'first reply', format: formatSeconds },
  { metric: 'time_to_yield_p95_s', label: 'yield p95', format: formatSeconds },
  { metric: 'talk_over_ratio', label: 'talk-over', format: percent },
  { metric: 'false_yields', label: 'false yields', format: String },
  { metric: 'silence_reprompt_s', label: 'check-in', format: formatSeconds },
  { metric: 'unanswered_turns', label: 'unanswered', format: String },
  { metric: 'task_success_rate', label: 'task success', format: percent, isLeast: true },
  { metric: 'entity_fidelity', label: 'facts right', format: percent, isLeast: true },
  { metric: 'policy_violations', label: 'forbidden phrases', format: String },
  { metric: 'criteria_met', label: 'criteria met', format: percent },
  { metric: 'goals_met', label: 'goal met', format: percent },
  { metric: 'satisfaction', label: 'satisfaction', format: percent },
  { metric: 'cut_offs', label: 'cut-offs', format: String, isRare: true },
  { metric: 'spurious_replies', label: 'spurious replies', format: String, isRare: true },
  { metric: 'repeats', label: 'repeats', format: String, isRare: true },
  { metric: 'audio_gaps', label: 'audio gaps', format: String, isRare: true },
];

export interface Reading {
  metric: string;
  label: string;
  value: string;
  limit?: string;
  /** Its 95% range. */
  range?: string;
  over: boolean;
}

/** The metrics that were measured, ready to show. */
export function readings({
  metrics,
  limits,
  ranges,
}: Pick<ScenarioResult, 'metrics' | 'limits' | 'ranges'>): Reading[] {
  return SHOWN_METRICS.flatMap(({ metric, label, format, isLeast, isRare }) => {
    const [value, limit, range] = [metrics[metric], limits[metric], ranges?.[metric]];
    if (value === null || value === undefined || (isRare && value === 0)) return [];
    const hasLimit = limit !== undefined;
    return {
      metric,
      label,
      value: format(value),
      limit: hasLimit ? format(limit) : undefined,
      range: range && range.low !== range.high ? describeRange(range, format) : undefined,
      over: hasLimit && (isLeast ? value < limit : value > limit),
    };
  });
}

/** Such as "reply latency 0.81 s → 0.96 s". */
export function describeChange({ measure, baseline, current }: Change): string {
  const { label = measure, format = String } = MEASURES[measure] ?? {};
  return `${label} ${format(baseline)} → ${format(current)}`;
}

/** For a scenario that is a hunt's bug: what it takes, and where its file is. `folder` is the run's. */
export function bugLines({ hunt }: Results, { id }: ScenarioResult, folder = '.'): string[] {
  const bug = hunt?.bugs.find((found) => found.id === id);
  return bug ? [describeBug(bug), `Scenario: ${folder}/${bug.file}`] : [];
}

export function causeLine({ usual_cause }: Finding): string[] {
  return usual_cause ? [`Usual cause: ${usual_cause}`] : [];
}

export function describeFinding(finding: Finding): string {
  const { call, check, at_s, message } = finding;
  return [`${check} at ${formatSeconds(at_s)} in ${call}: ${message}`, ...causeLine(finding)].join(' ');
}

/** Where to hear what a review is about. */
export function clipOf({ call, at_s, end_s }: Finding): string {
  return `calls/${call}/call.wav, ${at_s.toFixed(1)} to ${end_s.toFixed(1)} s`;
}

/** The arguments of the command that places a call again, if one can. `run` is ready for a shell. */
export function replayArguments(call: CallResult, run: string): string | undefined {
  const usesPlugins =
    call.transport.name === 'custom' || call.disturbances.some(({ type }) => type === 'custom');
  if (usesPlugins || call.transport.name === 'recording' || !call.recording) return undefined;
  return `replay ${call.id} --run ${run}${needsUrlAgain(call.agent, call.transport.name) ? ' --agent "$AGENT_URL"' : ''}`;
}

/** Those for the call that best shows why a scenario did not pass. */
export function replayOf({ calls }: Results, scenario: ScenarioResult, run: string): string | undefined {
  if (scenario.verdict === 'pass') return undefined;
  const failing = scenario.findings.find(({ verdict }) => verdict === 'fail');
  const call = failing
    ? calls.find(({ id }) => id === failing.call)
    : calls.find((one) => one.scenario === scenario.id && one.verdict === 'not_run' && one.recording);
  return call && replayArguments(call, run);
}
