import type { Range } from '../tokens.ts';

/** The value that a fact should have, in its kind's own form. */
export interface Wanted {
  value: string;
  language: string;
  /** What a count counts. */
  of?: string;
}

/** A place where a transcript states a value of some kind. */
export interface Mention extends Range {
  value: string;
  /** `vague` could be the wanted value, but does not say enough to tell. */
  relation: 'same' | 'other' | 'vague';
  /** Whether it is so like the wanted value that it must be another try at the same fact. */
  isAttempt?: boolean;
  /** Whether it is only the wanted value's start or end. */
  isPart?: boolean;
  /** The form of the wanted value that would stand here, where it has several. */
  wanted?: string;
  /** How many symbols short it is. The recogniser may have made words of them. */
  lacking?: number;
  /** The ways in which a recogniser might write a value in this place. */
  spellings(value: string): string[];
}

export interface FactKind {
  /** How a value is written, to finish "… is not a time. Write it as". */
  example: string;
  /** A scenario's or a back end's text in this kind's own form, if it is one. */
  read(written: string, language: string): string | undefined;
  mentions(text: string, wanted: Wanted): Mention[];
  /** False if a text is surely no garbled form of a value. Without it, any text may be. */
  mayHide?(text: string, wanted: Wanted): boolean;
  /** The values that a recogniser could take for this one. */
  neighbours(value: string): string[];
}

/** "Fifteen" and "fifty" sound alike, and so do their kin. Gives each text with one such number changed. */
export function teenNeighbours(value: string): string[] {
  return [...value.matchAll(/(?:1([3-9])|([3-9])0)(?!\d)/g)].map(({ 1: teen, 2: tens, index }) => {
    return `${value.slice(0, index)}${teen ? `${teen}0` : `1${tens}`}${value.slice(index + 2)}`;
  });
}
