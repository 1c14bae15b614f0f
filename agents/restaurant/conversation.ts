/** Stands in a reply for the time that a look-up takes. */
export const LOOK_UP = '…';

/** The conversation in words: what the caller said goes in, the sentences of the reply come out. */
export interface Conversation {
  readonly greeting: string;
  readonly isOver: boolean;
  respond(said: string): string[];
  checkIn(): string[];
  /** Whether the caller seems to have more to say, so that a pause is not yet the end of the turn. */
  isUnfinished(said: string): boolean;
  /** Whether some words tell it anything. */
  isTelling(said: string): boolean;
}
