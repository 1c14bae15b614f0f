import { formatSeconds } from '../../core/text.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { warmUpCause } from '../warm-up.ts';
import { type Check, type Delay, judgeDelays, quantileOf, quoted } from './check.ts';

const QUEUED_MARGIN_S = 0.1;
const CAUSES = {
  queued: 'It had sent all of that audio already, and never sent a clear.',
  never: 'Interruptions are turned off, or its input is muted while it speaks.',
  late: 'It waits for a transcript, or for a least number of words, before it stops.',
};

function delaysOf(call: Timeline): Delay[] {
  return landedOnly(call.bargeIns).map(({ utterance, outcome, stopS = 0, yieldS = 0, doubtS }) => {
    const time = formatSeconds(yieldS);
    const did = outcome === 'kept_talking' ? `kept talking for ${time}` : `took ${time} to stop`;
    const message = `The agent ${did} after the caller cut in with ${quoted(utterance.text)}`;
    const where = { call: call.plan.id, at_s: utterance.start_s, end_s: stopS };
    const cause = warmUpCause(call, utterance);
    const wasQueued = stopS - utterance.start_s <= utterance.queued_s + QUEUED_MARGIN_S;
    const usual_cause = wasQueued ? CAUSES.queued : CAUSES[outcome === 'kept_talking' ? 'never' : 'late'];
    return {
      ...where,
      valueS: yieldS,
      doubtS,
      message,
      cause,
      usual_cause,
      unbounded: outcome === 'kept_talking',
    };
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
