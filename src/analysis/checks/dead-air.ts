import { formatSeconds } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Timeline } from '../timeline.ts';
import { warmUpCause } from '../warm-up.ts';
import { type Check, type CheckFinding, judgeCount, quantileOf, whatWasAsked } from './check.ts';

const AFTERWARDS = {
  slow: 'was slow: its answer came as the caller probed',
  woke_up: 'woke up only when the caller probed',
  gone: 'was gone: the probe got no answer either',
};

function faultsOf(call: Timeline) {
  return call.deadAir.map(({ prompt, fromS, waitedS, after }) => ({
    call: call.plan.id,
    cause: warmUpCause(call, prompt),
    at_s: fromS,
    end_s: round3(fromS + waitedS),
    message: `The agent said nothing for ${formatSeconds(waitedS)} after ${whatWasAsked(prompt, fromS)} and ${AFTERWARDS[after]}`,
  }));
}

/** Only a note: many agents wait for the caller to speak first. */
function missingGreeting({ plan, prompts: [first], stretches }: Timeline): CheckFinding[] {
  if (plan.speaks_first || !first || stretches.some(({ start_s }) => start_s < first.start_s)) return [];
  const message = `The agent gave no greeting in ${formatSeconds(first.start_s)}. If that is by design, set caller.speaks_first.`;
  return [{ call: plan.id, verdict: 'note', at_s: 0, end_s: first.start_s, message }];
}

export const deadAir: Check = (calls, limits) => {
  const faults = calls.map(faultsOf);
  const counts = faults.map(({ length }) => length);
  return {
    metrics: { unanswered_turns: quantileOf(counts, 1) },
    findings: [
      ...faults.flatMap((inCall) => judgeCount(inCall, limits.unanswered_turns)),
      ...calls.flatMap(missingGreeting),
    ],
  };
};
