import type { Stretch } from '../core/heard.ts';
import { words } from '../core/text.ts';
import { REACTION_WINDOW_S } from '../core/turns.ts';
import { type Conversation, textOf, turnUpTo, type Utterance } from './conversation.ts';

/** No sentence ends on one of these. */
const DANGLING_WORDS = new Set(['the', 'an', 'and', 'or', 'but', 'your', 'my', 'our', 'their', 'because']);
/** One ends on these only as in "what are you looking for". */
const SELDOM_LAST_WORDS = new Set(['for', 'of', 'at', 'with', 'from']);
const STRANDS_A_WORD = /\b(what|who|whom|where|which|how|when|else|anything|something)\b/i;
const MIN_REPEATED_WORDS = 2;
const SENTENCE_END = /(?<=[.?!])\s+/;

export const END_OF_CALL_S = 0.1;

export function mayBeReaction(stretch: Stretch, utterance: Utterance): boolean {
  return stretch.end_s > utterance.start_s && stretch.end_s <= utterance.end_s + REACTION_WINDOW_S;
}

/** Some agents clip the tail of all that they say. An abrupt edge proves nothing about those. */
export function usuallyEndsAbruptly({ stretches, caller, durationS }: Conversation): boolean {
  const undisturbed = stretches.filter(
    (stretch) =>
      stretch.end_s < durationS - END_OF_CALL_S &&
      !caller.some((utterance) => mayBeReaction(stretch, utterance)),
  );
  const abrupt = undisturbed.filter(({ ending }) => ending === 'abrupt');
  return abrupt.length > 0 && abrupt.length >= undisturbed.length / 2;
}

export function soundsCut({ ending }: Stretch): boolean {
  return ending === 'cleared' || ending === 'abrupt';
}

export function endsMidSentence({ text, ending }: Stretch): boolean {
  const last = words(text).at(-1) ?? '';
  if (DANGLING_WORDS.has(last)) return !text.endsWith('?');
  const mayEndSo =
    ending === 'faded' || /[.?!]$/.test(text) || STRANDS_A_WORD.test(text.split(SENTENCE_END).at(-1)!);
  return SELDOM_LAST_WORDS.has(last) && !mayEndSo;
}

/** The voice dies away, and nothing in the words says that more was to come. */
export function soundsFinished(stretch: Stretch): boolean {
  const openEnded = stretch.text !== '' && !/[.?!]["”]?$/.test(stretch.text);
  return stretch.ending === 'faded' && !openEnded && !endsMidSentence(stretch);
}

/** How many words of its turn, or of its last sentence, the agent says again from the start; 0 if not all. */
export function repeatedWords(conversation: Conversation, stopped: Stretch, next: Stretch): number {
  // Saying a whole short sentence twice is no restart: a restart gets further than the first try did.
  if (words(next.text).length <= words(stopped.text.split(SENTENCE_END).at(-1)!).length) return 0;
  const turn = textOf(turnUpTo(conversation, stopped));
  const lastSentence = turn.split(SENTENCE_END).at(-1)!;
  const again = words(next.text);
  const counts = [turn, lastSentence].map((text) => {
    // A word that was cut short is often misheard, so the last is left out.
    const opening = words(text).slice(0, -1).slice(0, 6);
    const repeats = opening.length >= MIN_REPEATED_WORDS && opening.every((word, i) => word === again[i]);
    return repeats ? opening.length : 0;
  });
  return Math.max(...counts);
}
