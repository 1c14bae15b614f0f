import { distance } from 'fastest-levenshtein';
import { words } from '../core/text.ts';

const MIN_WORDS = 6;
/** Agents say a code or a number twice on purpose. */
const MAX_SYMBOLS = 3;
const SYMBOL = /\d|^(?![ai]$)\p{L}$|^(zero|one|two|three|four|five|six|seven|eight|nine)$/u;
const ON_PURPOSE = /\b(again|repeat|once more|repito|répète|wiederhole|ripeto|herhaal)/i;
const ARTICLE = /^(a|an|the)$/;
const MARK = /[.,?!;:](?=\s|$)/;

function countSymbols(clause: readonly string[]): number {
  const symbols = clause.filter((word) => SYMBOL.test(word));
  return symbols.reduce((count, word) => count + (/\d/.test(word) ? word.length : 1), 0);
}

/** Two hearings of one word differ by a letter or so, or as "a" and "the". A list's items differ in a number, a letter or a whole word. */
function isSame(own: readonly string[], other: readonly string[]): boolean {
  if (own.join('') === other.join('')) return true;
  const isAlike = (word: string, i: number): boolean =>
    (ARTICLE.test(word) && ARTICLE.test(other[i]!)) ||
    distance(word, other[i]!) <= (SYMBOL.test(word) ? 0 : word.length / 6);
  return own.length === other.length && own.every(isAlike);
}

/** The first sentence that some speech holds twice, unless it says that it is repeating. */
export function sentenceSaidTwice(text: string): string | undefined {
  const sentences = text.split(/(?<=[.?!])\s+/);
  const all = words(text);
  // A recogniser may end the second with a comma where it ended the first with a full stop.
  const clauseEnds = new Set<number>();
  let count = 0;
  for (const clause of text.split(MARK)) {
    count += words(clause).length;
    clauseEnds.add(count);
  }
  let end = 0;
  return sentences.find((sentence) => {
    const own = words(sentence);
    end += own.length;
    if (own.length < MIN_WORDS || countSymbols(own) > MAX_SYMBOLS) return false;
    const again = [0, ...clauseEnds].find((from) => {
      const isElsewhere = from >= end || from + own.length <= end - own.length;
      return (
        isElsewhere && clauseEnds.has(from + own.length) && isSame(own, all.slice(from, from + own.length))
      );
    });
    return (
      again !== undefined && !ON_PURPOSE.test(all.slice(Math.min(end, again), Math.max(end, again)).join(' '))
    );
  });
}
