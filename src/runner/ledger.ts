import { Judge, type JudgedCall, judgeScenario } from '../analysis/judge.ts';
import type { CallRecord } from '../core/heard.ts';
import type { Plan } from '../core/plan.ts';
import { type CallResult, EXIT_CODES, RESULTS_FORMAT, type Results, worstVerdict } from '../core/results.ts';

export type PlannedCall = Pick<Plan, 'id' | 'scenario' | 'trial' | 'seed' | 'agent' | 'limits'>;
export type RunHeader = Pick<Results, 'run_id' | 'callback_version' | 'started_at' | 'notices'>;

const NOT_FINISHED = 'The run ended before this call had finished.';

function withoutRecord({ id, scenario, trial, seed, agent }: PlannedCall, reason: string): JudgedCall {
  const result: CallResult = {
    ...{ id, scenario, trial, seed, agent, verdict: 'not_run', reason, duration_s: 0, recording: null },
    ...{ speech: { caller: [], agent: [] }, replies: [], disturbances: [], metrics: {}, findings: [] },
    harness: { frame_late_p99_ms: 0 },
  };
  return { result, unfinished: reason };
}

/** What is known of each call of a run. A call counts as `not_run` until its record says otherwise. */
export class Ledger {
  private readonly judge = new Judge();
  private readonly records = new Map<string, CallRecord>();
  private readonly reasons = new Map<string, string>();

  constructor(
    private readonly header: RunHeader,
    private readonly planned: readonly PlannedCall[],
  ) {}

  /** Returns the call's result so far. A later call can still change it, by showing what the agent can do. */
  add(record: CallRecord): CallResult {
    this.records.set(record.plan.id, record);
    this.judge.add(record);
    return this.judge.call(record).result;
  }

  /** Says why a call has no record. */
  excuse(call: PlannedCall, reason: string): CallResult {
    this.reasons.set(call.id, reason);
    return withoutRecord(call, reason).result;
  }

  results(complete: boolean, stopReason = NOT_FINISHED): Results {
    const byScenario = new Map<string, { limits: Plan['limits']; calls: JudgedCall[] }>();
    const calls = this.planned.map((call) => {
      const record = this.records.get(call.id);
      const judged = record
        ? this.judge.call(record)
        : withoutRecord(call, this.reasons.get(call.id) ?? stopReason);
      const scenario = byScenario.get(call.scenario) ?? { limits: call.limits, calls: [] };
      byScenario.set(call.scenario, scenario);
      scenario.calls.push(judged);
      return judged.result;
    });
    const scenarios = [...byScenario].map(([id, scenario]) =>
      judgeScenario(id, scenario.limits, scenario.calls),
    );
    const verdict = worstVerdict(scenarios.map((scenario) => scenario.verdict));
    const { run_id, ...header } = this.header;
    return {
      format: RESULTS_FORMAT,
      run_id,
      verdict,
      exit_code: EXIT_CODES[verdict],
      complete,
      ...header,
      scenarios,
      calls,
    };
  }
}
