import { distance } from 'fastest-levenshtein';
import { words } from '../core/text.ts';

const MIN_WORDS = 6;
const MAX_DIFFERENT_LETTERS = 0.1;
/** Agents say a code or a number twice on purpose. */
const MAX_SYMBOLS = 3;
const SYMBOL = /\d|^\p{L}$|^(zero|one|two|three|four|five|six|seven|eight|nine)$/u;
const ON_PURPOSE = /\b(again|repeat|once more)\b/i;

/** The first sentence that some speech holds twice, unless it says that it is repeating. */
export function sentenceSaidTwice(text: string): string | undefined {
  const sentences = text.split(/(?<=[.?!])\s+/);
  const letters = sentences.map((sentence) => words(sentence).join(''));
  return sentences.find((sentence, first) => {
    const symbols = words(sentence).filter((word) => SYMBOL.test(word) && word !== 'a' && word !== 'i');
    if (words(sentence).length < MIN_WORDS || symbols.join('').length > MAX_SYMBOLS * 2) return false;
    const own = letters[first]!;
    const second = letters.findIndex(
      (other, i) => i > first && distance(own, other) <= own.length * MAX_DIFFERENT_LETTERS,
    );
    if (second < 0 || ON_PURPOSE.test(sentences.slice(first + 1, second + 1).join(' '))) return false;
    // "Press one for sales. Press two for sales" differ by little, but by what matters.
    const symbolsAgain = words(sentences[second]!).filter((word) => symbols.includes(word));
    return symbolsAgain.length >= symbols.length && differInSpellingOnly(sentence, sentences[second]!);
  });
}

/** A list's items can differ in one short word. Two hearings of the same words differ in a letter or two of one. */
function differInSpellingOnly(first: string, second: string): boolean {
  const [own, other] = [words(first), words(second)];
  return own.length !== other.length || own.every((word, i) => distance(word, other[i]!) <= word.length / 4);
}
