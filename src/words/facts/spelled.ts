import { closest, distance } from 'fastest-levenshtein';
import { spelledOut } from '../number-words.ts';
import type { FactKind, Mention, Wanted } from './kind.ts';
import { asSymbols, type Item, symbolRuns } from './symbols.ts';

const DIGITS = '0123456789';
const LETTERS = 'ABCDEFGHIJKLMNPQRSTUVWXYZ';
const MAX_SYMBOLS = 40;
const MAX_DOUBLED_PAIRS = 4;
/** A read-back with more than this share of its symbols wrong may as well be of another code. */
const ATTEMPT_SHARE = 0.4;
const SHORTEST_PLAIN_VALUE = 5;
const LONGEST_COUNTRY_CODE = 3;
const SHORTEST_NATIONAL_NUMBER = 7;

function symbolsOf(items: readonly Item[]): string {
  return items.map(({ symbols }) => symbols).join('');
}

/** Digits are scored as words, in which form a repeated one is counted best. */
function inWords(symbols: string, zero: string): string[] {
  return [...symbols].map((symbol) => (symbol === '0' ? zero : spelledOut(symbol, 'en')));
}

/** The same words with any of their pairs said as "double". The plain way comes first. */
function withDoubles(words: readonly string[], pairsLeft = MAX_DOUBLED_PAIRS): string[][] {
  const at = words.findIndex((word, i) => word.length > 1 && word === words[i + 1]);
  if (at < 0 || pairsLeft === 0) return [[...words]];
  const before = words.slice(0, at);
  return [
    ...withDoubles(words.slice(at + 1), pairsLeft - 1).map((rest) => [...before, words[at]!, ...rest]),
    ...withDoubles(words.slice(at + 2), pairsLeft - 1).map((rest) => [
      ...before,
      `double ${words[at]}`,
      ...rest,
    ]),
  ];
}

/** Writes a value in place of some items. Phrases that agree with it at either end keep their own words. */
function spellings(value: string, items: readonly Item[], language: string): string[] {
  // In "123 for the driver", the rival to 1234 is 123 and the word "for".
  const [first, last] = [items[0], items.at(-1)];
  if (first?.word && value === symbolsOf(items.slice(1)))
    return spellings(value, items.slice(1), language).map((text) => `${first.word} ${text}`);
  if (last?.word && value === symbolsOf(items.slice(0, -1)))
    return spellings(value, items.slice(0, -1), language).map((text) => `${text} ${last.word}`);

  const [head, tail] = [[...items], [] as Item[]];
  while (!value.startsWith(symbolsOf(head))) tail.unshift(head.pop()!);
  const rest = value.slice(symbolsOf(head).length);
  while (!rest.endsWith(symbolsOf(tail))) tail.shift();
  const middle = { symbols: rest.slice(0, rest.length - symbolsOf(tail).length), phrase: undefined };
  const pieces: Pick<Item, 'symbols' | 'phrase'>[] = [];
  for (const { symbols, phrase } of [...head, middle, ...tail]) {
    const last = pieces.at(-1);
    if (last && !last.phrase && !phrase) last.symbols += symbols;
    else pieces.push({ symbols, phrase });
  }
  if (language !== 'en') return [[...value].join('-')];
  const zeros = /[A-Z]/.test(value) ? ['zero', 'oh', 'O'] : ['zero', 'oh'];
  const plain = zeros.map((zero) =>
    pieces.flatMap(({ symbols, phrase }) => phrase ?? inWords(symbols, zero)),
  );
  const all = [...plain, ...plain.flatMap((words) => withDoubles(words))];
  return [...new Set(all.map((words) => words.join(', ')))];
}

function sureCountOf(items: readonly Item[]): number {
  return symbolsOf(items.filter(({ isWeak }) => !isWeak)).length;
}

/** Whether a value may begin or end before an item, given the one left out there. Elsewhere that would hide a symbol too many. */
function mayBreak(run: readonly Item[], index: number, leftOut: Item | undefined, length: number): boolean {
  if (!leftOut || leftOut.isWeak) return true;
  // The same value said twice over, or two of them.
  return [run.slice(0, index), run.slice(index)].every((side) => sureCountOf(side) >= length - 1);
}

/** The part of a run that is most like the value. */
function closestPart(run: readonly Item[], value: string): { from: number; to: number; items: Item[] } {
  const places = [...run.keys(), run.length];
  const starts = places.filter((index) => mayBreak(run, index, run[index - 1], value.length));
  const ends = places.filter((index) => mayBreak(run, index, run[index], value.length));
  const parts = starts.flatMap((from) =>
    ends
      .filter((to) => to > from && (to - from <= 2 * value.length || to - from === run.length))
      .flatMap((to) => {
        const items = run.slice(from, to);
        return [items.filter(({ mayJoin }) => !mayJoin), items].map((kept) => ({ from, to, items: kept }));
      }),
  );
  const costOf = ({ items }: { items: Item[] }): number =>
    distance(symbolsOf(items), value) + Math.abs(symbolsOf(items).length - value.length) / 100;
  return parts.reduce((best, part) => (costOf(part) < costOf(best) ? part : best));
}

function sameUnless(leftOut: Item | undefined): Mention['relation'] {
  return leftOut?.mayBelong ? 'vague' : 'same';
}

/** `forms` are the values that are right. */
function mentionsIn(run: readonly Item[], forms: readonly string[], language: string): Mention[] {
  if (run.length === 0) return [];
  const value = closest(symbolsOf(run), forms);
  const { from, to, items } = closestPart(run, value);
  const said = symbolsOf(items);
  const isSame = forms.includes(said);
  const isPart = value.startsWith(said) || value.endsWith(said);
  const isNear = distance(said, value) <= Math.max(1, value.length * ATTEMPT_SHARE);
  const sureCount = sureCountOf(items);
  const isLongEnough = sureCount >= (isPart ? 2 : 3);
  if (items.length === 0 || !(isSame || isLongEnough || (isNear && sureCount > 1))) return [];
  const mention: Mention = {
    start: items[0]!.start,
    end: items.at(-1)!.end,
    value: said,
    relation: isSame ? sameUnless(run[to]) : 'other',
    // "Ending in 0199" is no new try at the whole number.
    isAttempt: isNear && !isPart,
    isPart,
    wanted: isSame ? said : value,
    lacking: Math.max(0, value.length - said.length),
    spellings: (other) => spellings(other, items, language),
  };
  return [
    ...mentionsIn(run.slice(0, from), forms, language),
    mention,
    ...mentionsIn(run.slice(to), forms, language),
  ];
}

/** Every value that is one symbol changed, added or dropped. */
function neighbours(value: string): string[] {
  const alphabet = [...(/^\d+$/.test(value) ? DIGITS : DIGITS + LETTERS)];
  const changed = [...Array(value.length + 1).keys()].flatMap((at) => {
    const [before, from, after] = [value.slice(0, at), value.slice(at), value.slice(at + 1)];
    return [
      before + after,
      ...alphabet.flatMap((symbol) => [before + symbol + after, before + symbol + from]),
    ];
  });
  return [...new Set(changed)].filter((other) => other !== value && other !== '');
}

function readSymbols(written: string): string | undefined {
  const symbols = asSymbols(written);
  return symbols.length > 0 && symbols.length <= MAX_SYMBOLS ? symbols : undefined;
}

/** However badly a long value is heard, two of its symbols come out side by side, or three apart. */
function mayHide(text: string, wanted: Wanted): boolean {
  const runs = symbolRuns(text, wanted).filter(
    (run) => run.some(({ word }) => !word) && sureCountOf(run) > 0,
  );
  const isShort = wanted.value.length < SHORTEST_PLAIN_VALUE;
  return isShort || runs.length >= 3 || runs.some((run) => symbolsOf(run).length >= 2);
}

export const code: FactKind = {
  example: `DX7Q2, with up to ${MAX_SYMBOLS} letters and digits`,
  read: readSymbols,
  mentions: (text, wanted) =>
    symbolRuns(text, wanted).flatMap((run) => mentionsIn(run, [wanted.value], wanted.language)),
  mayHide,
  neighbours,
};

/** A country code may be left unsaid, or give way to a leading 0. North America's 1 may be added or left out. */
function formsOf({ value }: Wanted): string[] {
  if (/^1?\d{10}$/.test(value)) return [value.slice(-10), `1${value.slice(-10)}`];
  if (!value.startsWith('+')) return [value];
  const digits = value.slice(1);
  const codeLength = /^[17]/.test(digits) ? 1 : undefined;
  const lengths = codeLength ? [codeLength] : [LONGEST_COUNTRY_CODE - 1, LONGEST_COUNTRY_CODE];
  const national = lengths.map((length) => digits.slice(length));
  const local = national.flatMap((number) => (codeLength ? number : [number, `0${number}`]));
  return [digits, ...local.filter(({ length }) => length >= SHORTEST_NATIONAL_NUMBER)];
}

export const phone: FactKind = {
  example: '"202 555 0143" or "+44 20 7946 0018"',
  read(written) {
    const digits = /^\+?[\d\s().-]+$/.test(written.trim()) ? readSymbols(written) : undefined;
    return digits && (written.trim().startsWith('+') ? `+${digits}` : digits);
  },
  mentions: (text, wanted) =>
    symbolRuns(text, wanted)
      .flatMap((run) => mentionsIn(run, formsOf(wanted), wanted.language))
      // Letters alone are an abbreviation, or a word that was misheard as one.
      .filter(({ value }) => /\d/.test(value)),
  mayHide,
  neighbours,
};
