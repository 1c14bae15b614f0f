import type { Utterance } from './conversation.ts';
import { landedOnly } from './reaction.ts';
import type { Timeline } from './timeline.ts';

const WARM_UP_S = 3;
/** Its timer starts before we hear its first sound, by the line's delay and any silence that opens its audio. */
const EARLIEST_END_S = 2.5;
/** Once it can hear, a stock agent needs up to this much of the caller's speech to stop. */
const REACTION_S = 1;

export const WARM_UP = `By default a LiveKit agent does not hear the caller for the first ${WARM_UP_S} s in which it speaks (aec_warmup_duration).`;

/**
 * LiveKit Agents mutes the caller while echo cancellation warms up. That explains what the agent did about an
 * utterance that began in that time, unless it reacted sooner, or talked on when it could hear again.
 */
export function warmUpCause(call: Timeline, utterance: Utterance): string | undefined {
  const firstSoundS = call.stretches[0]?.start_s;
  const isOnLiveKitAgents = call.plan.transport.name === 'livekit' && call.toldState;
  if (!isOnLiveKitAgents || firstSoundS === undefined) return undefined;
  const isSpeaking = call.stretches.some(
    ({ start_s, end_s }) => start_s <= utterance.start_s && end_s > utterance.start_s,
  );
  if (!isSpeaking || utterance.start_s >= firstSoundS + WARM_UP_S) return undefined;

  const reaction = landedOnly(call.bargeIns).find((bargeIn) => bargeIn.utterance === utterance);
  if (reaction?.stopS !== undefined) {
    const heardSooner = reaction.outcome !== 'kept_talking' && reaction.stopS < firstSoundS + EARLIEST_END_S;
    const talkedOn = Math.min(reaction.stopS, utterance.end_s) > firstSoundS + WARM_UP_S + REACTION_S;
    const slowAnyway = reaction.stopS - (firstSoundS + WARM_UP_S) > call.plan.limits.time_to_yield_p95_s;
    if (heardSooner || (talkedOn && slowAnyway)) return undefined;
  }
  return `${WARM_UP} That is the likely cause: set it to None (aecWarmupDuration: null in Node), or cut in on a later turn.`;
}
