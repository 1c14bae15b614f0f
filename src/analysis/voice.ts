import { clipSpans, totalS } from '../core/spans.ts';
import { words } from '../core/text.ts';
import type { Conversation } from './conversation.ts';

const MIN_SPEECH_S = 3;
const MIN_WORDS = 5;

/** How fast the agent speaks English. Numbers and spelled codes have few letters for their length, so are left out. */
export function lettersPerSecond({ stretches, sounds, plan }: Conversation): number | undefined {
  const plain = stretches.filter(
    ({ text }) => words(text).length >= MIN_WORDS && !/\d|\b[B-HJ-Z]\b/.test(text),
  );
  const speechS = totalS(plain.flatMap((stretch) => clipSpans(sounds, stretch)));
  if (plan.language !== 'en' || speechS < MIN_SPEECH_S) return undefined;
  return plain.flatMap(({ text }) => words(text)).join('').length / speechS;
}
