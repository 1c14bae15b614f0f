import * as de from 'n2words/de-DE';
import * as en from 'n2words/en-US';
import * as es from 'n2words/es-ES';
import * as fr from 'n2words/fr-FR';
import * as hi from 'n2words/hi-IN';
import * as it from 'n2words/it-IT';
import * as nl from 'n2words/nl-NL';
import * as pt from 'n2words/pt-PT';

interface Speller {
  toCardinal(value: number): string;
  toOrdinal(value: number): string;
}

const SPELLERS: Record<string, Speller> = { de, en, es, fr, hi, it, nl, pt };
const LAST_DAY_OF_MONTH = 31;
const lexicons = new Map<string, Map<string, string>>();

/** Lower case, with no accents on Latin letters: recognisers drop and add them freely. */
export function fold(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .toLowerCase()
    .replaceAll('’', "'");
}

/** Numerals by their words, from "zero" to "ninety nine". In English also "9th" for "ninth". */
export function numberWords(language: string): ReadonlyMap<string, string> {
  const known = lexicons.get(language);
  if (known) return known;
  const lexicon = new Map<string, string>();
  const speller = SPELLERS[language];
  const add = (words: string, numeral: string): unknown =>
    lexicon.set(fold(words).replaceAll('-', ' '), numeral);
  for (let value = 0; speller && value < 100; value++) add(speller.toCardinal(value), String(value));
  for (let day = 1; language === 'en' && day <= LAST_DAY_OF_MONTH; day++) add(en.toOrdinal(day), `${day}th`);
  lexicons.set(language, lexicon);
  return lexicon;
}

/** A small whole number as it sounds. Anything else stays as it is. */
export function spelledOut(word: string, language: string): string {
  const speller = SPELLERS[language];
  return speller && /^\d{1,4}$/.test(word) ? fold(speller.toCardinal(Number(word))) : word;
}
