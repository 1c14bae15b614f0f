import type { Checks } from '../analysis/checks/index.ts';
import { controlPlansFor, controlPlansForMute } from '../analysis/control-plan.ts';
import { Judge, type JudgedCall, type JudgedScenario, judgeScenario } from '../analysis/judge.ts';
import { judgeLoad } from '../analysis/load.ts';
import { withRegressions } from '../analysis/regression.ts';
import { stopsToCompare, suspectSpeech } from '../analysis/suspects.ts';
import type { Yardstick } from '../core/baseline.ts';
import { type CallRecord, lacksWords } from '../core/heard.ts';
import { isControl, type Plan } from '../core/plan.ts';
import {
  type CallResult,
  EXIT_CODES,
  RESULTS_FORMAT,
  type Results,
  type Stage,
  worstVerdict,
} from '../core/results.ts';
import type { Span } from '../core/spans.ts';
import { noticesAbout } from './notices.ts';

export type PlannedCall = Pick<Plan, 'id' | 'scenario' | 'trial' | 'seed' | 'agent' | 'transport' | 'limits'>;
export type RunHeader = Pick<Results, 'run_id' | 'callback_version' | 'started_at' | 'notices' | 'shard'>;

/** Gives a run's scenarios their verdicts in its own way, as a hunt does. */
export type Conclusion = (judged: JudgedScenario[]) => Pick<Results, 'scenarios' | 'calls' | 'hunt'>;

const NOT_FINISHED = 'The run ended before this call had finished.';

function withoutRecord(
  { id, scenario, trial, seed, agent, transport }: PlannedCall,
  reason: string,
): JudgedCall {
  const result: CallResult = {
    id,
    scenario,
    trial,
    seed,
    agent,
    transport,
    verdict: 'not_run',
    reason,
    duration_s: 0,
    recording: null,
    speech: { caller: [], agent: [] },
    replies: [],
    disturbances: [],
    metrics: {},
    findings: [],
    harness: { frame_late_p99_ms: 0 },
  };
  return { result, unfinished: reason };
}

/** What is known of each call of a run. A call counts as `not_run` until its record says otherwise. */
export class Ledger {
  /** Takes calls as they come, for verdicts along the way. */
  private readonly judgeSoFar: Judge;
  private readonly planned: PlannedCall[];
  private readonly records = new Map<string, CallRecord>();
  private readonly reasons = new Map<string, string>();
  private readonly laterNotices: string[] = [];
  private readonly stages: Stage[] = [];
  private conclusion: Conclusion | undefined;
  private latest: { stopReason: string; judge: Judge; scenarios: JudgedScenario[] } | undefined;

  constructor(
    private readonly header: RunHeader,
    planned: readonly PlannedCall[],
    private readonly yardstick?: Yardstick,
    private readonly checks?: Checks,
  ) {
    this.planned = [...planned];
    this.judgeSoFar = new Judge(checks);
  }

  get callCount(): number {
    return this.planned.length;
  }

  /** Makes the run a load test. Its `peak` may rise while the calls go on. */
  addStage(stage: Stage, planned: readonly PlannedCall[] = []): void {
    this.stages.push(stage);
    this.plan(planned);
  }

  plan(calls: readonly PlannedCall[]): void {
    this.planned.push(...calls);
    this.latest = undefined;
  }

  concludeWith(conclusion: Conclusion): void {
    this.conclusion = conclusion;
  }

  /** It takes the place of any earlier record of that call. */
  add(record: CallRecord): void {
    this.records.set(record.plan.id, record);
    this.judgeSoFar.add(record);
    this.latest = undefined;
  }

  /** A later call can still change it, by showing what the agent can do. */
  verdictSoFar(record: CallRecord): JudgedCall {
    this.add(record);
    return this.judgeSoFar.call(record);
  }

  /** As all the calls so far show it. */
  judged(call: PlannedCall): JudgedCall {
    const record = this.records.get(call.id);
    return record
      ? this.judgeSoFar.call(record)
      : withoutRecord(call, this.reasons.get(call.id) ?? NOT_FINISHED);
  }

  hasHeard(agent: string): boolean {
    return this.judgeSoFar.agentsHeard.has(agent);
  }

  /** Says why a call has no record. */
  excuse(call: PlannedCall, reason: string): CallResult {
    this.records.delete(call.id);
    this.reasons.set(call.id, reason);
    this.latest = undefined;
    return withoutRecord(call, reason).result;
  }

  notice(text: string | undefined): void {
    if (text !== undefined) this.laterNotices.push(text);
  }

  spoiledIds(): Set<string> {
    const trials = this.judgeAll().scenarios.flatMap((judged) => judged.trials);
    return new Set(trials.filter(({ isSpoiled }) => isSpoiled).map(({ result }) => result.id));
  }

  /** Calls that will settle the verdicts that hang on what the agent does when it is left alone. */
  controlPlans(): Plan[] {
    const settling = this.judgeAll().scenarios.flatMap(({ scenario, trials }) =>
      controlPlansFor(scenario, trials),
    );
    const records = this.planned.flatMap(({ id }) => this.records.get(id) ?? []);
    return [...settling, ...controlPlansForMute(records)];
  }

  /** The speech that some verdict may hang on, in the calls that are not all transcribed. */
  suspects(): { record: CallRecord; spans: Span[] }[] {
    const lacking = [...this.records.values()].filter(({ heard }) => lacksWords(heard));
    if (lacking.length === 0) return [];
    const spans = new Map(lacking.map(({ plan }): [string, Span[]] => [plan.id, []]));
    const { judge, scenarios } = this.judgeAll();
    for (const { result, timeline } of scenarios.flatMap(({ trials }) => trials)) {
      if (!timeline) continue;
      spans.get(result.id)?.push(...suspectSpeech(timeline, result));
      const witnesses = stopsToCompare(timeline).flatMap((stop) =>
        judge.controls.witnessesOf(timeline, stop),
      );
      for (const { callId, span } of witnesses) spans.get(callId)?.push(span);
    }
    return lacking.map((record) => ({ record, spans: spans.get(record.plan.id)! }));
  }

  results(complete: boolean, stopReason = NOT_FINISHED): Results {
    const judged = this.judgeAll(stopReason).scenarios;
    const { scenarios, calls, ...whole } = this.conclusion?.(judged) ?? {
      ...this.acrossScenarios(judged),
      calls: judged.flatMap(({ trials }) => trials.map(({ result }) => result)),
    };
    const verdict = worstVerdict(scenarios.map((scenario) => scenario.verdict));
    const { run_id, notices, ...header } = this.header;
    const found = noticesAbout([...this.records.values()], calls, header.shard);
    return {
      format: RESULTS_FORMAT,
      run_id,
      verdict,
      exit_code: EXIT_CODES[verdict],
      complete,
      ...header,
      notices: [...new Set([...notices, ...this.laterNotices, ...found])],
      baseline: this.yardstick?.name,
      ...whole,
      scenarios,
      calls,
    };
  }

  private acrossScenarios(judged: JudgedScenario[]): Pick<Results, 'scenarios' | 'load'> {
    if (this.stages.length > 0) return judgeLoad(this.stages, judged);
    if (!this.yardstick) return { scenarios: judged.map(({ scenario }) => scenario) };
    const measured = judged.map(({ scenario, trials }) => ({
      scenario,
      calls: trials.map(({ result }) => result),
    }));
    return { scenarios: withRegressions(measured, this.yardstick) };
  }

  /** Calls are taken in the order of the plan, so no verdict depends on which ended first, or in which shard. */
  private judgeAll(stopReason = NOT_FINISHED): { judge: Judge; scenarios: JudgedScenario[] } {
    if (this.latest?.stopReason === stopReason) return this.latest;
    const judge = new Judge(this.checks);
    const controls = [...this.records.keys()].filter(isControl).sort();
    for (const id of [...this.planned.map((call) => call.id), ...controls]) {
      if (this.records.has(id)) judge.add(this.records.get(id)!);
    }
    const byScenario = new Map<string, { limits: Plan['limits']; trials: JudgedCall[] }>();
    for (const call of this.planned) {
      const record = this.records.get(call.id);
      const group = byScenario.get(call.scenario) ?? { limits: call.limits, trials: [] };
      group.trials.push(
        record ? judge.call(record) : withoutRecord(call, this.reasons.get(call.id) ?? stopReason),
      );
      byScenario.set(call.scenario, group);
    }
    const scenarios = [...byScenario].map(([id, { limits, trials }]) => ({
      scenario: judgeScenario(id, limits, trials, this.checks),
      trials,
    }));
    this.latest = { stopReason, judge, scenarios };
    return this.latest;
  }
}
