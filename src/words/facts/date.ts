import { fold } from '../number-words.ts';
import { searchTokens, type TokenMatch, tokenize, withAmounts } from '../tokens.ts';
import type { FactKind, Mention } from './kind.ts';

// A value is the parts that are known, in English: "Saturday 9 January 2027", "9 January", "Saturday", "tomorrow".

interface Parts {
  weekday?: string;
  day?: string;
  month?: string;
  year?: string;
  relative?: string;
  either?: string;
}

const A_SUNDAY = 4;
const A_LEAP_YEAR = 2000;
const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const SUFFIXES: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };

function monthNames(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(1970, month)));
}

function weekdayNames(language: string): string[] {
  const format = new Intl.DateTimeFormat(language, { weekday: 'long', timeZone: 'UTC' });
  return Array.from({ length: 7 }, (_, day) => format.format(Date.UTC(1970, 0, A_SUNDAY + day)));
}

const MONTHS = monthNames('en');
const WEEKDAYS = weekdayNames('en');

function toValue({ weekday, day, month, year, relative, either }: Parts): string {
  return relative ?? either ?? [weekday, day, month, year].filter(Boolean).join(' ');
}

function toParts(value: string): Parts {
  const words = value.split(' ');
  return {
    weekday: words.find((word) => WEEKDAYS.includes(word)),
    day: words.find((word) => /^\d\d?$/.test(word)),
    month: words.find((word) => MONTHS.includes(word)),
    year: words.find((word) => /^\d{4}$/.test(word)),
    relative: words.find((word) => /^to/.test(word)),
  };
}

function datesIn(text: string, language: string): (TokenMatch & { parts: Parts })[] {
  const [months, weekdays] = [monthNames(language), weekdayNames(language)].map((names) =>
    names.map((name) => fold(name).replace('-', ' ')),
  ) as [string[], string[]];
  const short = language === 'en' ? [...months.map((name) => name.slice(0, 3)), 'sept'] : [];
  const month = `(?<month>${[...months, ...short].join('|')})`;
  const weekday = `(?<weekday>${weekdays.join('|')})`;
  const lead = `(?:${weekday} (?:, )?)?(?:(?:the|el|le|der|den) )?`;
  const day = '(?<day>0?[1-9]|[12]\\d|3[01])';
  const year = '(?: (?:, |de )?(?<year>(?:19|20) ?\\d\\d))?';
  const patterns = [
    `${lead}${day}(?:th| \\.)? (?:of |de )?${month}${year}`,
    `${lead}${month} (?:\\. )?(?:the )?${day}(?:th)?${year}`,
    `(?:${weekday} (?:, )?)?the ${day}th(?= [.,?!]| (?:at|in|is|for|with|and|or|between|from|around|by|so|then) |$)`,
    '(?<first>\\d\\d?)/(?<second>\\d\\d?)(?:/(?<year>\\d{4}))?',
    weekday,
    '(?<relative>today|tonight|tomorrow)',
  ];
  return searchTokens(withAmounts(text, tokenize(text, language)), patterns).map((match) => {
    const { groups } = match;
    // Either number may be the day, so this says too little.
    if (groups.first) return { ...match, parts: { either: `${groups.first}/${groups.second}` } };
    const parts = {
      weekday: WEEKDAYS[weekdays.indexOf(groups.weekday ?? '')],
      day: groups.day && String(Number(groups.day)),
      month: groups.month && MONTHS[months.findIndex((name) => name.startsWith(groups.month!))],
      year: groups.year?.replace(' ', ''),
      relative: groups.relative?.replace('tonight', 'today'),
    };
    return { ...match, parts };
  });
}

/** A date in numbers alone. One such as 1/2/2027 could be either of two days, so it is none. */
function numericParts(written: string): Parts | undefined {
  const iso = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/.exec(written)?.slice(1);
  const [first = 0, second = 0, year] =
    /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(written)?.slice(1).map(Number) ?? [];
  const isClear = year !== undefined && (first === second || Math.max(first, second) > 12);
  const numbers = iso ?? (isClear ? [year, Math.min(first, second), Math.max(first, second)] : undefined);
  return (
    numbers && {
      year: String(numbers[0]),
      month: MONTHS[Number(numbers[1]) - 1] ?? '?',
      day: String(Number(numbers[2])),
    }
  );
}

/** Adds the weekday of a full date. A date that no calendar has is none. */
function completed(parts: Parts): Parts | undefined {
  const { year, month, day } = parts;
  if (parts.either) return undefined;
  if (!month || !day) return parts;
  const date = new Date(Date.UTC(Number(year ?? A_LEAP_YEAR), MONTHS.indexOf(month), Number(day)));
  const exists = month !== '?' && date.getUTCDate() === Number(day);
  if (!exists) return undefined;
  return year ? { ...parts, weekday: WEEKDAYS[date.getUTCDay()] } : parts;
}

function relationOf(said: Parts, wanted: Parts): Mention['relation'] {
  const keys = ['weekday', 'day', 'month', 'year', 'relative'] as const;
  if (keys.some((key) => said[key] && wanted[key] && said[key] !== wanted[key])) return 'other';
  const finest = (['day', 'weekday', 'relative'] as const).find((key) => wanted[key])!;
  return said[finest] ? 'same' : 'vague';
}

/** Writes the parts that were heard, so that no reading loses for a word that was not said. */
function spellings(value: string, heard: Parts, language: string): string[] {
  const own = toParts(value);
  const part = (key: keyof Parts): string | undefined => heard[key] && (own[key] ?? heard[key]);
  const weekday = weekdayNames(language)[WEEKDAYS.indexOf(part('weekday') ?? '')];
  const month = monthNames(language)[MONTHS.indexOf(part('month') ?? '')];
  const day = part('day');
  const nth = day && day + SUFFIXES[ORDINALS.select(Number(day))];
  const english = month ? [`${month} ${nth}`, `the ${nth} of ${month}`] : [nth && `the ${nth}`];
  const dates = language === 'en' ? english : [day && `${day} ${month}`];
  return dates.map((date) => [weekday, date, part('year'), part('relative')].filter(Boolean).join(', '));
}

export const date: FactKind = {
  example: '"2027-01-09", "9 January" or "Saturday". A date such as 1/9/2027 could be either of two days',
  read(written, language) {
    const found = [language, 'en'].map((tried) => datesIn(written, tried)).find(({ length }) => length === 1);
    const parts = numericParts(written.trim()) ?? found?.[0]?.parts;
    const whole = parts && completed(parts);
    return whole && toValue(whole);
  },
  mentions: (text, { value, language }) =>
    datesIn(text, language).map(({ start, end, parts }) => ({
      start,
      end,
      value: toValue(parts),
      relation: relationOf(parts, toParts(value)),
      spellings: (other) => spellings(other, parts, language),
    })),
  neighbours(value) {
    const parts = toParts(value);
    const day = { 13: '30', 30: '13' }[parts.day ?? ''];
    return day ? [toValue({ ...parts, day })] : [];
  },
};
