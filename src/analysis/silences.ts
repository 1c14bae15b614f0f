import type { EventOf } from '../core/events.ts';
import { isFiller } from '../core/stock-phrases.ts';
import { round3 } from '../core/time.ts';
import { type Conversation, nextPromptS } from './conversation.ts';

/** Speech after a shorter pause is the rest of a reply, not a check-in. Nor is what follows a filler, however late. */
export const SHORTEST_CHECK_IN_S = 2;

export interface Silence {
  event: EventOf<'caller_silence'>;
  /** The last sound from either side, from which the agent's idle time runs. */
  fromS: number;
  /** How long the line stayed quiet from there. */
  quietS: number;
  checkedIn: boolean;
}

export function findSilences(conversation: Conversation): Silence[] {
  return conversation.silences.map((event) => {
    const untilS = nextPromptS(conversation, event.t_s);
    let fromS = conversation.caller.findLast(({ start_s }) => start_s < event.t_s)?.end_s ?? 0;
    let afterFiller = false;
    for (const { start_s, end_s, text } of conversation.stretches.filter(
      (stretch) => stretch.start_s < untilS,
    )) {
      const isCheckIn = start_s >= event.t_s && start_s - fromS >= SHORTEST_CHECK_IN_S && !afterFiller;
      if (isCheckIn) return { event, fromS, quietS: round3(start_s - fromS), checkedIn: true };
      afterFiller = end_s >= fromS && isFiller(text);
      fromS = Math.max(fromS, end_s);
    }
    return { event, fromS, quietS: round3(Math.max(0, untilS - fromS)), checkedIn: false };
  });
}
