import { percent } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import { mismatches } from '../end-state.ts';
import type { Check, CheckFinding } from './check.ts';

const NEVER_ASKED = 'The run ended before the end state was asked for.';

export const state: Check = (calls, limits) => {
  const asking = calls.filter(({ plan }) => plan.expect.state);
  const unanswered = asking.find((call) => call.state?.value === undefined);
  const answered = asking
    .filter((call) => call.state?.value !== undefined)
    .map((call) => ({ call, clauses: mismatches(call.state!.value, call.plan.expect.state!.match) }));
  const failures = answered.filter(({ clauses }) => clauses.length > 0);
  const rate = answered.length > 0 ? 1 - failures.length / answered.length : null;
  // A call whose state is not known may have succeeded.
  const breached = round3(1 - failures.length / asking.length) < limits.task_success_rate;
  const share =
    calls.length > 1
      ? ` It matched in ${percent(rate ?? 0)} of calls (limit ${percent(limits.task_success_rate)}).`
      : '';
  return {
    metrics: { task_success_rate: rate === null ? null : round3(rate) },
    findings: failures.map(
      ({ call, clauses }): CheckFinding => ({
        call: call.plan.id,
        verdict: breached ? 'fail' : 'note',
        at_s: call.stretches.at(-1)?.start_s ?? 0,
        end_s: call.durationS,
        message: `After the call, ${clauses.join('; ')}.${share}`,
      }),
    ),
    unchecked: unanswered && (unanswered.state?.problem ?? NEVER_ASKED),
  };
};
