import { explain } from '../core/errors.ts';
import { BROKEN_ENDS } from '../core/events.ts';
import type { CallRecord } from '../core/heard.ts';
import type { Limits } from '../core/limits.ts';
import type {
  CallResult,
  DisturbanceResult,
  Finding,
  Metrics,
  ScenarioResult,
  Verdict,
} from '../core/results.ts';
import { plural } from '../core/text.ts';
import { TRANSPORTS, wrongProtocolRemedy } from '../core/transports.ts';
import { CHECKS } from './checks/index.ts';
import { Controls } from './controls.ts';
import { readConversation } from './conversation.ts';
import { rangesOf } from './statistics/ranges.ts';
import { buildTimeline, listDisturbances, type Timeline } from './timeline.ts';

const MAX_FRAME_LATE_P99_MS = 20;

interface Checked {
  metrics: Metrics;
  findings: Finding[];
  failed: boolean;
  /** Why a check could not be made. */
  unchecked?: string;
}

export interface JudgedCall {
  result: CallResult;
  /** Absent when nothing in the call can be trusted. */
  timeline?: Timeline;
  /** Why the call cannot pass, whatever landed in it. */
  unfinished?: string;
  /** Whether it failed while Callback's own frames were late, so that another try could settle it. */
  isSpoiled?: boolean;
}

function runChecks(calls: readonly Timeline[], limits: Limits): Checked {
  const checked: Checked = { metrics: {}, findings: [], failed: false };
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      const { metrics, findings, unchecked } = check(calls, limits);
      checked.unchecked ??= unchecked;
      Object.assign(checked.metrics, metrics);
      checked.findings.push(...findings.map((finding) => ({ check: name, ...finding })));
    } catch (error) {
      checked.unchecked = `Callback's ${name} check crashed: ${explain(error)}`;
    }
  }
  checked.failed = checked.findings.some(({ verdict }) => verdict === 'fail');
  return checked;
}

function whyUnfinished({
  ended,
  unsaidLines,
  answeredCount,
  awaitingAnswer,
  plan,
}: Timeline): string | undefined {
  if (ended.reason === 'max_duration' && (unsaidLines > 0 || answeredCount === 0 || awaitingAnswer)) {
    return `The call reached max_duration_s (${plan.max_duration_s} s) before the script was through. Raise it, or see whether the agent ever stops talking.`;
  }
  if (unsaidLines > 0 && ended.reason !== 'agent_hangup') {
    return `The caller gave up on the agent with ${plural(unsaidLines, 'line')} of the script still to come.`;
  }
  return answeredCount === 0
    ? 'The agent answered nothing that the caller said, so nothing was measured.'
    : undefined;
}

/** A disturbance that acts many times has been tested if it landed once. */
function whyUntested(disturbances: readonly DisturbanceResult[]): string | undefined {
  const landedIds = new Set(disturbances.filter(({ landed }) => landed).map(({ id }) => id));
  const missed = disturbances.find(({ id }) => !landedIds.has(id));
  return missed && `The ${missed.type} "${missed.id}" did not land: ${missed.reason}.`;
}

function verdictOf(
  { failed, findings }: Checked,
  reason: string | undefined,
): { verdict: Verdict; reason?: string } {
  if (failed) return { verdict: 'fail' };
  if (reason) return { verdict: 'not_run', reason };
  return { verdict: findings.some(({ verdict }) => verdict === 'review') ? 'review' : 'pass' };
}

/** Judges the calls of one run. What the agent did in one can be evidence about another. */
export class Judge {
  private readonly controls = new Controls();
  private readonly agentsHeard = new Set<string>();

  add(record: CallRecord): void {
    this.controls.add(readConversation(record));
    if (record.heard.stretches.length > 0) this.agentsHeard.add(record.plan.agent);
  }

  /** The verdict that a call would get as its scenario's only trial. */
  call(record: CallRecord): JudgedCall {
    const timeline = buildTimeline(readConversation(record), this.controls);
    const checked = runChecks([timeline], record.plan.limits);
    const distrust = this.whyUntrusted(record, timeline);
    const result = describe(timeline);
    if (distrust) return { result: { ...result, reason: distrust }, unfinished: distrust };
    const late = checked.failed ? whyTooLate(timeline) : undefined;
    if (late) return { result: { ...result, reason: late }, unfinished: late, isSpoiled: true };

    const unfinished = checked.unchecked ?? whyUnfinished(timeline);
    const verdict = verdictOf(checked, unfinished ?? whyUntested(result.disturbances));
    const { metrics, findings } = checked;
    return { result: { ...result, ...verdict, metrics, findings }, timeline, unfinished };
  }

  private whyUntrusted({ heard, plan }: CallRecord, { ended }: Timeline): string | undefined {
    const otherProtocol = ended.speaks && wrongProtocolRemedy(ended.speaks);
    if (BROKEN_ENDS.includes(ended.reason)) return [ended.detail, otherProtocol].filter(Boolean).join(' ');
    if (!this.agentsHeard.has(plan.agent)) {
      const what = heard.audible ? 'sent sound, but no speech' : 'made no sound';
      const closed = ended.reason === 'agent_hangup' ? ' before it hung up' : '';
      const remedy = otherProtocol ?? TRANSPORTS[plan.transport.name].silenceRemedy;
      return `The agent ${what}${closed}, in this call or any other of the run. ${remedy}`;
    }
    return undefined;
  }
}

function whyTooLate({ ended }: Timeline): string | undefined {
  if (ended.frame_late_p99_ms <= MAX_FRAME_LATE_P99_MS) return undefined;
  const late = `Callback's own frames were ${Math.round(ended.frame_late_p99_ms)} ms late at p99 (limit ${MAX_FRAME_LATE_P99_MS} ms)`;
  return `${late}, so the failure that it saw cannot be trusted. Lower --concurrency, or use a quieter machine.`;
}

/** What happened in a call, with no verdict yet. */
function describe(timeline: Timeline): CallResult {
  const { plan, durationS, caller, stretches, replies, ended } = timeline;
  return {
    id: plan.id,
    scenario: plan.scenario,
    trial: plan.trial,
    seed: plan.seed,
    agent: plan.agent,
    transport: plan.transport,
    verdict: 'not_run',
    duration_s: durationS,
    recording: durationS > 0 ? `calls/${plan.id}/call.wav` : null,
    speech: {
      caller: caller.map(({ start_s, end_s, kind, text }) => ({ start_s, end_s, kind, text })),
      agent: stretches.map(({ start_s, end_s, text }) => ({ start_s, end_s, text })),
    },
    replies: replies.map(({ fromS, latencyS, heldS }) => ({
      at_s: fromS,
      latency_s: latencyS,
      held_s: heldS,
    })),
    disturbances: listDisturbances(timeline),
    metrics: {},
    findings: [],
    harness: { frame_late_p99_ms: ended.frame_late_p99_ms },
  };
}

/** Applies the limits across a scenario's trials. */
export function judgeScenario(id: string, limits: Limits, calls: readonly JudgedCall[]): ScenarioResult {
  const trusted = calls.flatMap(({ timeline }) => timeline ?? []);
  const checked = runChecks(trusted, limits);
  const results = calls.map(({ result }) => result);
  const unfinished = calls.find((call) => call.unfinished)?.unfinished;
  const reason =
    checked.unchecked ?? unfinished ?? whyUntested(results.flatMap(({ disturbances }) => disturbances));
  const { metrics, findings } = checked;
  return { id, ...verdictOf(checked, reason), metrics, ranges: rangesOf(results), limits, findings };
}
