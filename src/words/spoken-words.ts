import { isMark, type Token, tokenize, withAmounts } from './tokens.ts';

const CURRENCIES: Record<string, string> = { $: 'dollars', '€': 'euros', '£': 'pounds', '₹': 'rupees' };

/** A text's words as they are spoken: with no punctuation, and with a currency after its amount. */
export function wordsOf(text: string, language: string): Token[] {
  const words = withAmounts(text, tokenize(text, language)).filter((token) => !isMark(token));
  return words.map((token, i) => {
    const [before, next] = [words[i - 1]?.text ?? '', words[i + 1]?.text ?? ''];
    if (Object.hasOwn(CURRENCIES, token.text) && isNumber(next)) return { ...token, text: next };
    if (Object.hasOwn(CURRENCIES, before) && isNumber(token.text))
      return { ...token, text: CURRENCIES[before]! };
    return token.text === 'ok' ? { ...token, text: 'okay' } : token;
  });
}

export function isNumber(word: string): boolean {
  return /^\d[\d.,]*$/.test(word);
}

/** Joins each two neighbours for which `join` gives a text. */
function merged(
  words: readonly Token[],
  join: (first: string, second: string) => string | undefined,
): Token[] {
  const tokens: Token[] = [];
  for (const word of words) {
    const last = tokens.at(-1);
    const text = last && join(last.text, word.text);
    if (text) tokens[tokens.length - 1] = { ...last!, end: word.end, text };
    else tokens.push(word);
  }
  return tokens;
}

/** A long number is written in any groups. */
export function withDigitsJoined(words: readonly Token[]): Token[] {
  return merged(words, (first, second) =>
    /^\d+ \d+$/.test(`${first} ${second}`) ? first + second : undefined,
  );
}

export function withSigns(words: readonly Token[]): Token[] {
  return merged(words, (amount, unit) => {
    const sign = Object.keys(CURRENCIES).find((candidate) => CURRENCIES[candidate] === unit);
    if (!isNumber(amount)) return undefined;
    return unit === 'percent' ? `${amount}%` : sign && sign + amount;
  });
}
