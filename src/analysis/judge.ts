import { explain } from '../core/errors.ts';
import { BROKEN_ENDS, type EndReason } from '../core/events.ts';
import { type CallRecord, lacksWords } from '../core/heard.ts';
import type { Limits } from '../core/limits.ts';
import { isRecorded, isText } from '../core/plan.ts';
import type { CallResult, Finding, Metrics, ScenarioResult, Verdict } from '../core/results.ts';
import { plural } from '../core/text.ts';
import { TRANSPORTS, wrongProtocolRemedy } from '../core/transports.ts';
import { strayingOf } from './checks/caller.ts';
import { AUDIO_CHECKS, CHECKS, type Checks } from './checks/index.ts';
import { Controls } from './controls.ts';
import { readConversation } from './conversation.ts';
import { describe } from './describe.ts';
import { landedOnly } from './reaction.ts';
import { doubtfulFindings, hasDoubt, surePartOf } from './recorded/doubt.ts';
import { whySpoiled } from './spoiled.ts';
import { rangesOf } from './statistics/ranges.ts';
import { withChecksLeftOut } from './suspects.ts';
import { excusingThought } from './thinking.ts';
import { buildTimeline, type Timeline } from './timeline.ts';
import { hasWordsToRead } from './words/read-words.ts';

const OMISSION_CHECKS = ['state', 'fact', 'must_say', 'judge', 'early_hangup'];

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
  /** How it ended, if nothing in it can be trusted. */
  end?: EndReason;
  /** Whether it failed while Callback itself was late, so that another try could settle it. */
  isSpoiled?: boolean;
}

export interface JudgedScenario {
  scenario: ScenarioResult;
  trials: JudgedCall[];
}

/** A call in text that is held to nothing must not look like a pass. */
function nothingToCheck({ plan, durationS }: Timeline): Finding[] {
  const { state, ...lists } = plan.expect;
  if (state || Object.values(lists).flat().length > 0 || hasWordsToRead(plan)) return [];
  const message =
    'The agent replied, and this scenario has nothing else that text can show. Give it facts, phrases or criteria.';
  return [{ check: 'not_applicable', verdict: 'review', call: plan.id, at_s: 0, end_s: durationS, message }];
}

function runEach(checks: Checks, calls: readonly Timeline[], limits: Limits): Checked {
  const checked: Checked = { metrics: {}, findings: [], failed: false };
  const thoughtful = new Map(
    calls.filter(({ thinking }) => thinking.length > 0).map((call) => [call.plan.id, call]),
  );
  const isTyped = calls.some(({ plan }) => isText(plan));
  for (const [name, check] of Object.entries(checks)) {
    if (isTyped && AUDIO_CHECKS.includes(name)) continue;
    try {
      const { metrics, findings, unchecked } = check(calls, limits);
      checked.unchecked ??= unchecked;
      Object.assign(checked.metrics, metrics);
      checked.findings.push(
        ...findings.map((finding) =>
          excusingThought({ check: name, ...finding }, thoughtful.get(finding.call)),
        ),
      );
    } catch (error) {
      checked.unchecked = `${Object.hasOwn(CHECKS, name) ? "Callback's" : 'Your'} ${name} check crashed: ${explain(error)}`;
    }
  }
  const hasOwnChecks = Object.keys(checks).some((name) => !Object.hasOwn(CHECKS, name));
  if (isTyped && !hasOwnChecks) checked.findings.push(...nothingToCheck(calls[0]!));
  checked.failed = checked.findings.some(({ verdict }) => verdict === 'fail');
  return checked;
}

function runChecks(checks: Checks, calls: readonly Timeline[], limits: Limits): Checked {
  const checked = runEach(checks, calls, limits);
  if (!calls.some(hasDoubt)) return checked;
  const sure = runEach(checks, calls.map(surePartOf), limits);
  return { ...sure, findings: [...sure.findings, ...doubtfulFindings(checked.findings, sure.findings)] };
}

function whyNothingRecorded({
  caller,
  answeredCount,
  deadAir,
  bargeIns,
  backchannels,
}: Timeline): string | undefined {
  if (caller.length === 0) return "The caller's channel has no speech of its own, so nothing was measured.";
  const reactionCount = landedOnly([...bargeIns, ...backchannels]).length;
  return answeredCount + deadAir.length + reactionCount === 0
    ? 'The recording has no reply and no overlap, so nothing was measured. Check --agent-channel.'
    : undefined;
}

function whyUnfinished(timeline: Timeline): string | undefined {
  const { ended, unsaidLines, answeredCount, awaitingAnswer, plan } = timeline;
  if (isRecorded(plan)) return whyNothingRecorded(timeline);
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
function whyUntested(calls: readonly CallResult[]): string | undefined {
  // Nothing in a user's recording was planned.
  const disturbances = calls.flatMap((call) => (isRecorded(call) ? [] : call.disturbances));
  const landedIds = new Set(disturbances.filter(({ landed }) => landed).map(({ id }) => id));
  const missed = disturbances.find(({ id }) => !landedIds.has(id));
  return missed && `The ${missed.type} "${missed.id}" did not land: ${missed.reason}.`;
}

/** An agent is not to blame for what it never got to, with a caller who had lost the thread. */
function whyStrayed(timeline: Timeline, { findings }: Checked): string | undefined {
  const straying = timeline.plan.persona && strayingOf(timeline);
  const failures = findings.filter(({ verdict }) => verdict === 'fail');
  const isExplained = failures.length > 0 && failures.every(({ check }) => OMISSION_CHECKS.includes(check));
  return straying?.verdict === 'review' && isExplained
    ? `The call failed ${failures[0]!.check}, which may be the caller's doing. ${straying.message}`
    : undefined;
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
  readonly controls = new Controls();
  readonly agentsHeard = new Set<string>();

  constructor(private readonly checks: Checks = CHECKS) {}

  add(record: CallRecord): void {
    this.controls.add(readConversation(record));
    if (record.heard.stretches.length > 0) this.agentsHeard.add(record.plan.agent);
  }

  /** The verdict that a call would get as its scenario's only trial. */
  call(record: CallRecord): JudgedCall {
    const timeline = buildTimeline(readConversation(record), this.controls);
    const checked = runChecks(this.checks, [timeline], record.plan.limits);
    const distrust = this.whyUntrusted(record, timeline);
    const result = describe(timeline);
    if (distrust)
      return { result: { ...result, reason: distrust }, unfinished: distrust, end: timeline.ended.reason };
    const ours = checked.failed ? whySpoiled(timeline) : undefined;
    if (ours) return { result: { ...result, reason: ours }, unfinished: ours, isSpoiled: true };
    const strayed = whyStrayed(timeline, checked);
    if (strayed) return { result: { ...result, reason: strayed }, unfinished: strayed };

    const unfinished = checked.unchecked ?? whyUnfinished(timeline);
    const verdict = verdictOf(checked, unfinished ?? whyUntested([result]));
    const { metrics, findings } = checked;
    const measured = lacksWords(timeline) ? withChecksLeftOut(metrics) : { metrics };
    return { result: { ...result, ...verdict, ...measured, findings }, timeline, unfinished };
  }

  private whyUntrusted({ heard, plan }: CallRecord, { ended }: Timeline): string | undefined {
    const otherProtocol = ended.speaks && wrongProtocolRemedy(ended.speaks);
    if (BROKEN_ENDS.includes(ended.reason)) return [ended.detail, otherProtocol].filter(Boolean).join(' ');
    if (!this.agentsHeard.has(plan.agent)) {
      const what = heard.audible ? 'sent sound, but no speech' : 'made no sound';
      const closed = ended.reason === 'agent_hangup' ? ' before it hung up' : '';
      const remedy = otherProtocol ?? TRANSPORTS[plan.transport.name].silenceRemedy;
      const where = isRecorded(plan) ? '' : ', in this call or any other of the run';
      return `The agent ${what}${closed}${where}. ${remedy}`;
    }
    return undefined;
  }
}

/** For a call that no other is evidence about. */
export function judgeAlone(record: CallRecord): JudgedCall {
  const judge = new Judge();
  judge.add(record);
  return judge.call(record);
}

/** Applies the limits across a scenario's trials. */
export function judgeScenario(
  id: string,
  limits: Limits,
  calls: readonly JudgedCall[],
  checks: Checks = CHECKS,
): ScenarioResult {
  const trusted = calls.flatMap(({ timeline }) => timeline ?? []);
  const checked = runChecks(checks, trusted, limits);
  const results = calls.map(({ result }) => result);
  const unfinished = calls.find((call) => call.unfinished)?.unfinished;
  const reason = checked.unchecked ?? unfinished ?? whyUntested(results);
  const { metrics, findings } = checked;
  return { id, ...verdictOf(checked, reason), metrics, ranges: rangesOf(results), limits, findings };
}
