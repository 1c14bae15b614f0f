import { CallbackError } from '../core/errors.ts';
import { formatSeconds } from '../core/text.ts';
import type { Author } from './author.ts';
import type { Lab, Tried } from './lab.ts';
import { failuresOf } from './symptoms.ts';
import { type Turn, turnsOf } from './turn-map.ts';

export const CLEAN = 'clean';
/** An agent's replies vary, so one is late only if it takes this much longer than any in the clean calls. */
const LATENCY_SLACK_S = 0.5;
/** Disturbances make a call longer. */
const ROUND_FACTOR = 1.5;

/** What the agent does when it is left alone. */
export interface Survey {
  turns: Turn[];
  /** The call that those come from. */
  model: Tried;
  /** The checks that it fails even so. They can show nothing about a disturbance. */
  failing: Set<string>;
  notices: string[];
}

function typicalOf(calls: readonly Tried[]): Tried | undefined {
  const whole = calls.filter(({ timeline }) => timeline && timeline.answeredCount > 0);
  const flawsOf = (call: Tried): number =>
    Number(call.unfinished !== undefined) +
    failuresOf(call).filter(({ check }) => check !== 'response_latency').length;
  const fewest = Math.min(...whole.map(flawsOf));
  const best = whole
    .filter((call) => flawsOf(call) === fewest)
    .sort((a, b) => a.result.duration_s - b.result.duration_s);
  return best[best.length >> 1];
}

/** Calls the agent clean, and tells the author and the lab what that showed. */
export async function survey(lab: Lab, author: Author, callCount: number): Promise<Survey> {
  const calls = await lab.repeat(CLEAN, { disturbances: [] }, callCount);
  const model = typicalOf(calls);
  if (!model) {
    const reason = calls.length > 0 ? (calls[0]!.unfinished ?? '') : 'The budget allowed none.';
    throw new CallbackError('No clean call got an answer, so there was nothing to compare with.', reason);
  }
  const turns = turnsOf(model.timeline!);
  const slowestS = Math.max(0, ...calls.map(({ result }) => result.metrics.response_latency_max_s ?? 0));
  const limitS = Number((slowestS + LATENCY_SLACK_S).toFixed(1));
  const isRaised = limitS > model.timeline!.plan.limits.response_latency_p95_s;
  author.learn(turns, isRaised ? { response_latency_p95_s: limitS } : {});
  lab.roundS = ROUND_FACTOR * model.result.duration_s;

  const failing = new Set(calls.flatMap(failuresOf).map(({ check }) => check));
  failing.delete('response_latency');
  const notices = [
    ...(isRaised
      ? [
          `Clean replies took up to ${formatSeconds(slowestS)}, so in the other calls one is late only after ${formatSeconds(limitS)}.`,
        ]
      : []),
    ...(failing.size > 0 ? [`The clean calls fail ${[...failing].join(', ')}, so that was not hunted.`] : []),
  ];
  return { turns, model, failing, notices };
}
