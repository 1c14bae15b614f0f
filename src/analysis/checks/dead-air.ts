import { formatSeconds, words } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { DeadAir } from '../exchanges.ts';
import type { Timeline } from '../timeline.ts';
import { warmUpCause } from '../warm-up.ts';
import {
  type Check,
  type CheckFinding,
  type Fault,
  judgeCount,
  quantileOf,
  quoted,
  whatWasAsked,
} from './check.ts';

const AFTERWARDS = {
  slow: 'was slow: its answer came as the caller probed',
  woke_up: 'woke up only when the caller probed',
  gone: 'was gone: the probe got no answer either',
};

const LONG_QUIET_S = 45;

function usualCause(call: Timeline, { prompt, fromS, waitedS, promise }: DeadAir): string | undefined {
  const { asides, silences, line } = call;
  if (promise) return 'The result of a tool call never starts a new reply.';
  if (line.lostS({ start_s: fromS, end_s: fromS + waitedS }) > waitedS / 2) {
    return 'The end of a turn is counted in audio frames, so it never comes while none arrive.';
  }
  if (asides.some(({ end_s }) => end_s === fromS)) {
    return 'A sound cancels the pending reply, and as it has no words, nothing takes its place.';
  }
  if (fromS > prompt.end_s) return 'Keys are ignored, or count only once the caller also speaks.';
  if (prompt.kind === 'barge_in')
    return 'Cancelling a reply leaves the pipeline waiting for a turn that has ended.';
  if (
    silences.some((silence) => silence.line === prompt.line && silence.end_s - silence.t_s > LONG_QUIET_S)
  ) {
    return "A provider's socket closed while the line was idle.";
  }
  return words(prompt.text).length === 1
    ? 'A one-word answer is too short for its voice detector.'
    : undefined;
}

function faultsOf(call: Timeline): Fault[] {
  return call.deadAir.map((deadAir) => {
    const { prompt, fromS, waitedS, after, promise } = deadAir;
    const what = promise ? `its own ${quoted(promise)}` : whatWasAsked(call, prompt, fromS);
    return {
      call: call.plan.id,
      cause: warmUpCause(call, prompt),
      usual_cause: usualCause(call, deadAir),
      at_s: fromS,
      end_s: round3(fromS + waitedS),
      message: `The agent said nothing for ${formatSeconds(waitedS)} after ${what} and ${AFTERWARDS[after]}`,
    };
  });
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
