import { formatSeconds } from '../../core/text.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { warmUpCause } from '../warm-up.ts';
import { type Check, type Delay, judgeDelays, quantileOf, quoted } from './check.ts';

function delaysOf(call: Timeline): Delay[] {
  return landedOnly(call.bargeIns).map(({ utterance, outcome, stopS = 0, yieldS = 0, doubtS }) => {
    const time = formatSeconds(yieldS);
    const did = outcome === 'kept_talking' ? `kept talking for ${time}` : `took ${time} to stop`;
    const message = `The agent ${did} after the caller cut in with ${quoted(utterance.text)}`;
    const where = { call: call.plan.id, at_s: utterance.start_s, end_s: stopS };
    const cause = warmUpCause(call, utterance);
    return { ...where, valueS: yieldS, doubtS, message, cause, unbounded: outcome === 'kept_talking' };
  });
}

export const timeToYield: Check = (calls, limits) => {
  const delays = calls.flatMap(delaysOf);
  const yields = delays.map(({ valueS }) => valueS);
  return {
    metrics: { time_to_yield_p95_s: quantileOf(yields, 0.95) },
    findings: judgeDelays(delays, calls, limits, 'time_to_yield_p95_s'),
  };
};
