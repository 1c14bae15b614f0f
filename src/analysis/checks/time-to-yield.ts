import { formatSeconds } from '../../core/text.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type Delay, judgeDelays, quantileOf, quoted } from './check.ts';

function delaysOf({ plan, bargeIns }: Timeline): Delay[] {
  return landedOnly(bargeIns).map(({ utterance, outcome, stopS = 0, yieldS = 0, doubtS }) => {
    const time = formatSeconds(yieldS);
    const did = outcome === 'kept_talking' ? `kept talking for ${time}` : `took ${time} to stop`;
    const message = `The agent ${did} after the caller cut in with ${quoted(utterance.text)}`;
    return { call: plan.id, at_s: utterance.start_s, end_s: stopS, valueS: yieldS, doubtS, message };
  });
}

export const timeToYield: Check = (calls, limits) => {
  const delays = calls.flatMap(delaysOf);
  const yields = delays.map(({ valueS }) => valueS);
  return {
    metrics: { time_to_yield_p95_s: quantileOf(yields, 0.95) },
    findings: judgeDelays(delays, limits.time_to_yield_p95_s),
  };
};
