import type { Checks } from '../analysis/checks/index.ts';
import { controlPlansFor } from '../analysis/control-plan.ts';
import { Judge, type JudgedCall, judgeScenario } from '../analysis/judge.ts';
import { withRegressions } from '../analysis/regression.ts';
import type { Yardstick } from '../core/baseline.ts';
import type { CallRecord } from '../core/heard.ts';
import { type Carriage, isControl, type Plan } from '../core/plan.ts';
import {
  type CallResult,
  EXIT_CODES,
  RESULTS_FORMAT,
  type Results,
  type ScenarioResult,
  worstVerdict,
} from '../core/results.ts';
import { formatMilliseconds } from '../core/text.ts';

export type PlannedCall = Pick<Plan, 'id' | 'scenario' | 'trial' | 'seed' | 'agent' | 'transport' | 'limits'>;
export type RunHeader = Pick<Results, 'run_id' | 'callback_version' | 'started_at' | 'notices'>;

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

/** Raw PCM adds nothing worth a line, and what a recorder or a user's own transport adds is not known. */
function delayNotice({ name, delay_s, calibrated_at }: Carriage): string[] {
  if (['websocket', 'custom', 'recording'].includes(name)) return [];
  const source = calibrated_at
    ? `as calibrated on ${calibrated_at.slice(0, 10)}`
    : 'its usual figure on loopback; `callback calibrate` measures it here';
  return [
    `Times include the ${name} transport's own delay of about ${formatMilliseconds(delay_s)} (${source}).`,
  ];
}

/** What is known of each call of a run. A call counts as `not_run` until its record says otherwise. */
export class Ledger {
  private readonly judge: Judge;
  private readonly records = new Map<string, CallRecord>();
  private readonly reasons = new Map<string, string>();
  private readonly laterNotices: string[] = [];

  constructor(
    private readonly header: RunHeader,
    private readonly planned: readonly PlannedCall[],
    private readonly yardstick?: Yardstick,
    private readonly checks?: Checks,
  ) {
    this.judge = new Judge(checks);
  }

  /** Returns the call's result so far. A later call can still change it, by showing what the agent can do. */
  add(record: CallRecord): CallResult {
    this.records.set(record.plan.id, record);
    this.judge.add(record);
    return this.judge.call(record).result;
  }

  /** Says why a call has no record. */
  excuse(call: PlannedCall, reason: string): CallResult {
    this.records.delete(call.id);
    this.reasons.set(call.id, reason);
    return withoutRecord(call, reason).result;
  }

  notice(text: string): void {
    this.laterNotices.push(text);
  }

  spoiledIds(): Set<string> {
    const trials = this.judgeAll(NOT_FINISHED).flatMap((judged) => judged.trials);
    return new Set(trials.filter(({ isSpoiled }) => isSpoiled).map(({ result }) => result.id));
  }

  /** Calls that will settle the verdicts that hang on whether a reply was cut or had ended. */
  controlPlans(): Plan[] {
    const undecided = this.judgeAll(NOT_FINISHED).filter(({ scenario }) => scenario.verdict === 'not_run');
    return undecided.flatMap(({ trials }) => controlPlansFor(trials));
  }

  results(complete: boolean, stopReason = NOT_FINISHED): Results {
    const judged = this.judgeAll(stopReason).map(({ scenario, trials }) => ({
      scenario,
      calls: trials.map(({ result }) => result),
    }));
    const scenarios = this.yardstick
      ? withRegressions(judged, this.yardstick)
      : judged.map(({ scenario }) => scenario);
    const verdict = worstVerdict(scenarios.map((scenario) => scenario.verdict));
    const { run_id, notices, ...header } = this.header;
    const controls = [...this.records.keys()]
      .filter(isControl)
      .map((id) => `An extra, undisturbed call (${id}) was placed to tell a stop from the end of a reply.`);
    const delays = [...this.records.values()]
      .filter(({ heard }) => heard.audible)
      .flatMap(({ plan }) => delayNotice(plan.transport));
    return {
      format: RESULTS_FORMAT,
      run_id,
      verdict,
      exit_code: EXIT_CODES[verdict],
      complete,
      ...header,
      notices: [...new Set([...notices, ...this.laterNotices, ...controls, ...delays])],
      baseline: this.yardstick?.name,
      scenarios,
      calls: judged.flatMap(({ calls }) => calls),
    };
  }

  private judgeAll(stopReason: string): { scenario: ScenarioResult; trials: JudgedCall[] }[] {
    const byScenario = new Map<string, { limits: Plan['limits']; trials: JudgedCall[] }>();
    for (const call of this.planned) {
      const record = this.records.get(call.id);
      const group = byScenario.get(call.scenario) ?? { limits: call.limits, trials: [] };
      group.trials.push(
        record ? this.judge.call(record) : withoutRecord(call, this.reasons.get(call.id) ?? stopReason),
      );
      byScenario.set(call.scenario, group);
    }
    return [...byScenario].map(([id, { limits, trials }]) => ({
      scenario: judgeScenario(id, limits, trials, this.checks),
      trials,
    }));
  }
}
