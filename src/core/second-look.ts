import type { Span } from './spans.ts';

/** Which of some words stand at one place in a piece of speech? */
export interface Question {
  before: string;
  choices: string[];
  /** Small changes to the first choice. There may be hundreds, so only those with a chance need be scored. */
  variants: string[];
  after: string;
  /** Whether the speech ends with `after`. */
  isEnd: boolean;
  /** Rare words that the listener should be ready for. */
  hint?: string;
}

/** Natural logarithms of likelihoods. Only their differences mean anything. */
export interface Scores {
  choices: number[];
  variants: number[];
}

export interface Scorer {
  score(span: Span, question: Question): Promise<Scores>;
}

/** A closer listen to the agent's side of a recording. A span is at most 25 s long. */
export interface SecondLook {
  /** By another recogniser than the first, where the language has two. */
  transcribe(span: Span): Promise<string>;
  /** Knows many languages and takes hints, but miscounts a digit that is repeated. */
  broad: Scorer;
  /** Is quick and counts well, but knows only English. */
  keen?: Scorer;
  /** Whether two English texts are pronounced alike. */
  soundsSame?(first: string, second: string): Promise<boolean>;
}

/** Words that were typed need none. */
export type Look = SecondLook | undefined;
