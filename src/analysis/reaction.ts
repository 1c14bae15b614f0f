import type { Outcome } from '../core/results.ts';
import type { Conversation, Utterance } from './conversation.ts';

/** How the agent took something that the caller said over it. */
export type Reaction = { utterance: Utterance } & (
  | { landed: false; reason: string }
  | {
      landed: true;
      outcome: Outcome;
      /** The agent's last sound, if it stopped. */
      stopS?: number;
      /** From the caller's first sound to that stop. */
      yieldS?: number;
      /** How long it stayed quiet, if it came back. */
      pauseS?: number;
      doubtS: number;
      /** It seems to have talked on, but its reply ended soon after, and not plainly by itself. */
      mayHaveStopped?: boolean;
    }
);

export type LandedReaction = Extract<Reaction, { landed: true }>;

export function landedOnly(reactions: readonly Reaction[]): LandedReaction[] {
  return reactions.filter((reaction) => reaction.landed);
}

/** The index of the agent speech that an utterance fell on, or why it tested nothing. */
export function speechUnder({ stretches, line }: Conversation, utterance: Utterance): number | string {
  if (line.mostlyLost(utterance.voiced)) return 'packet loss took most of it';
  const index = stretches.findIndex(
    ({ start_s, end_s }) => start_s <= utterance.start_s && end_s > utterance.start_s,
  );
  return index >= 0 ? index : JUST_STOPPED;
}

export const JUST_STOPPED = 'the agent had just stopped speaking';
export const MET_NATURAL_END = "it met the natural end of the agent's sentence";
