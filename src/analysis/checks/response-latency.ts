import { formatSeconds } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type Delay, judgeDelays, quantileOf, whatWasAsked } from './check.ts';

function delaysOf({ plan, replies }: Timeline): Delay[] {
  return replies.map(({ prompt, fromS, latencyS, heldS, doubtS }) => ({
    call: plan.id,
    at_s: fromS,
    end_s: round3(fromS + heldS + latencyS),
    valueS: latencyS,
    doubtS,
    message: `The agent took ${formatSeconds(latencyS)} to answer ${whatWasAsked(prompt, fromS)}`,
  }));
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
