import { formatSeconds, words } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Reply } from '../exchanges.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type Delay, judgeDelays, quantileOf, whatWasAsked } from './check.ts';

function usualCause({ replies, plan }: Timeline, reply: Reply): string | undefined {
  const slow = replies.filter(({ latencyS }) => latencyS > plan.limits.response_latency_p95_s);
  if (slow.length === replies.length) return undefined;
  if (slow.length === 1 && reply === replies[0])
    return 'A model or a connection starts cold on the first turn.';
  const onlyShortOnes = slow.every(({ prompt }) => words(prompt.text).length === 1);
  return onlyShortOnes
    ? 'The turn detector misses a one-word answer, and a fallback timer ends the turn.'
    : undefined;
}

function delaysOf(call: Timeline): Delay[] {
  return call.replies.map((reply) => {
    const { prompt, fromS, latencyS, heldS, doubtS } = reply;
    return {
      call: call.plan.id,
      at_s: fromS,
      end_s: round3(fromS + heldS + latencyS),
      valueS: latencyS,
      doubtS,
      message: `The agent took ${formatSeconds(latencyS)} to answer ${whatWasAsked(call, prompt, fromS)}`,
      usual_cause: usualCause(call, reply),
    };
  });
}

function greetingS({ stretches: [first], prompts }: Timeline): number[] {
  return first && first.start_s < (prompts[0]?.start_s ?? Number.POSITIVE_INFINITY) ? [first.start_s] : [];
}

export const responseLatency: Check = (calls, limits) => {
  const delays = calls.flatMap(delaysOf);
  const latencies = delays.map(({ valueS }) => valueS);
  const firstReplies = calls.flatMap(({ replies }) => replies[0]?.latencyS ?? []);
  return {
    metrics: {
      response_latency_p50_s: quantileOf(latencies, 0.5),
      response_latency_p95_s: quantileOf(latencies, 0.95),
      response_latency_max_s: quantileOf(latencies, 1),
      first_reply_s: quantileOf(firstReplies, 0.5),
      greeting_s: quantileOf(calls.flatMap(greetingS), 0.5),
    },
    findings: judgeDelays(delays, calls, limits, 'response_latency_p95_s'),
  };
};
