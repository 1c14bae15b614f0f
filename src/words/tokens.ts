import { fold, numberWords } from './number-words.ts';

/** A place in a transcript, in characters. */
export interface Range {
  start: number;
  end: number;
}

/** A word, a number or a mark. A number is in numerals, however it was written. */
export interface Token extends Range {
  text: string;
  written: string;
}

const TOKEN =
  /[$€£₹+%&]|\d+(?:st|nd|rd|th)\b|\d+(?:[.,:/]\d+)*|(?<!\p{L})[ap]\. ?m\b\.?|\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?|[.,;:?!]/giu;
const LONGEST_NUMBER_WORDS = 4;
const SCALES: Record<string, number> = { hundred: 100, thousand: 1000, million: 1e6 };
const DOZEN = 12;

export function isMark({ text }: Token): boolean {
  return /^[.,;:?!]$/.test(text);
}

function plain(written: string): string {
  return fold(written)
    .replace(/^([ap])\. ?m\.?$/, '$1m')
    .replace('%', 'percent')
    .replace('&', 'and')
    .replace(/^(\d+)(st|nd|rd)$/, '$1th');
}

function joined(source: string, tokens: readonly Token[], text: string): Token {
  const [start, end] = [tokens[0]!.start, tokens.at(-1)!.end];
  return { start, end, text, written: source.slice(start, end) };
}

export function tokenize(source: string, language: string): Token[] {
  const pieces = [...source.matchAll(TOKEN)].map(({ 0: written, index }) => ({
    start: index,
    end: index + written.length,
    text: plain(written),
    written,
  }));
  const lexicon = numberWords(language);
  const tokens: Token[] = [];
  for (let at = 0; at < pieces.length; ) {
    let count = Math.min(LONGEST_NUMBER_WORDS, pieces.length - at);
    const numeralOf = (): string | undefined => lexicon.get(textsOf(pieces.slice(at, at + count)).join(' '));
    while (count > 1 && numeralOf() === undefined) count--;
    tokens.push(joined(source, pieces.slice(at, at + count), numeralOf() ?? pieces[at]!.text));
    at += count;
  }
  return tokens;
}

export function textsOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ text }) => text);
}

function isScale(token: Token | undefined): boolean {
  return token !== undefined && Object.hasOwn(SCALES, token.text);
}

/** Reads "two thousand and fifty" from `from` on. */
function readAmount(tokens: readonly Token[], from: number): { value: number; next: number } {
  const isSmall = (token: Token | undefined): boolean => /^\d{1,3}$/.test(token?.text ?? '');
  let [total, group, next] = [0, tokens[from]!.text === 'a' ? 1 : Number(tokens[from]!.text), from + 1];
  while (isScale(tokens[next])) {
    const scale = SCALES[tokens[next++]!.text]!;
    if (scale === 100) group *= scale;
    else [total, group] = [total + group * scale, 0];
    if (scale > 100 && tokens[next]?.text === ',' && isScale(tokens[next + 2])) next++;
    if (tokens[next]?.text === 'and' && isSmall(tokens[next + 1])) next++;
    if (isSmall(tokens[next])) group += Number(tokens[next++]!.text);
  }
  return { value: Math.round(total + group), next };
}

/** Makes one token of each amount, such as "a hundred and five" or "1,250". */
export function withAmounts(source: string, tokens: readonly Token[]): Token[] {
  const composed: Token[] = [];
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at]!;
    if (/^(a|\d+(\.\d+)?)$/.test(token.text) && isScale(tokens[at + 1])) {
      const { value, next } = readAmount(tokens, at);
      composed.push(joined(source, tokens.slice(at, next), String(value)));
      at = next;
    } else if (/^(a|\d+)$/.test(token.text) && tokens[at + 1]?.text === 'dozen') {
      composed.push(joined(source, tokens.slice(at, at + 2), String(DOZEN * (Number(token.text) || 1))));
      at += 2;
    } else {
      const isGrouped = /^\d{1,3}(,\d{3})+(\.\d+)?$/.test(token.text);
      composed.push(isGrouped ? { ...token, text: token.text.replaceAll(',', '') } : token);
      at++;
    }
  }
  return composed;
}

export interface TokenMatch extends Range {
  groups: Record<string, string | undefined>;
}

/**
 * Searches tokens as one line, with a space between each two. A pattern given as text matches whole tokens only.
 * Where patterns overlap, the earlier in the list wins.
 */
export function searchTokens(tokens: readonly Token[], patterns: readonly (string | RegExp)[]): TokenMatch[] {
  const line = textsOf(tokens).join(' ');
  const tokenAt = tokens.flatMap((token) => Array<Token>(token.text.length + 1).fill(token));
  const matches: TokenMatch[] = [];
  for (const pattern of patterns) {
    const search = typeof pattern === 'string' ? new RegExp(`(?<!\\S)(?:${pattern})(?!\\S)`, 'gu') : pattern;
    for (const { 0: text, index, groups = {} } of line.matchAll(search)) {
      if (text === '') continue;
      const [{ start }, { end }] = [tokenAt[index]!, tokenAt[index + text.length - 1]!];
      if (!matches.some((other) => other.start < end && start < other.end))
        matches.push({ start, end, groups });
    }
  }
  return matches.sort((a, b) => a.start - b.start);
}
