import { searchTokens, type TokenMatch, tokenize, withAmounts } from '../tokens.ts';
import { type FactKind, type Mention, teenNeighbours } from './kind.ts';

// A value is "12.50", after its currency's sign if that is known.

const SIGNS: Record<string, RegExp> = {
  $: /^(\$|dollars?|dolar(es)?|bucks|usd|cents?)$/,
  '€': /^(€|euros?|eur)$/,
  '£': /^(£|pounds?|quid|gbp|pence|p)$/,
  '₹': /^(₹|rupees?|inr)$/,
};
const CURRENCY =
  '(?<currency>[$€£₹]|dollars?|dolar(?:es)?|bucks|usd|euros?|eur|pounds?|quid|gbp|rupees?|inr)';
const AMOUNT = '(?<whole>\\d+)(?:[.,](?<fraction>\\d\\d?))?';
const SMALL_COIN = '(?:cents?|pence|p|centimos|centavos|centimes)';
const WHOLE_OR_SIGNED = '(?:(?<currency>[$€£₹]) )?(?<whole>\\d+)';

const NO_UNIT =
  "(?! (?:minutes?|hours?|days?|weeks?|months?|years?|people|percent|items?|times|[ap] ?m|o'clock)(?!\\S))";

const STATED = [
  `${WHOLE_OR_SIGNED}(?: (?<unit>dollars?|euros?|pounds?|rupees?))? (?:, )?(?:and |con |y )?(?<cents>\\d\\d?) ${SMALL_COIN}`,
  `(?<whole>\\d+) ${CURRENCY} (?<cents>\\d\\d)${NO_UNIT}`,
  `(?<currency>[$€£₹]|usd|eur|gbp|inr) ${AMOUNT}`,
  `${AMOUNT} ${CURRENCY}`,
  `(?<cents>\\d\\d?) ${SMALL_COIN}`,
];
/** These may be times or anything else, so they count only where they are the wanted amount. */
const BARE = [
  `(?<hundreds>\\d) (?<whole>\\d\\d) (?<fraction>\\d\\d)${NO_UNIT}`,
  `(?<whole>\\d+)[ :](?<fraction>\\d\\d)${NO_UNIT}`,
  AMOUNT + NO_UNIT,
];

function valueIn({ groups }: TokenMatch): string {
  const { hundreds = '', whole = '0', fraction = '', cents, currency, unit } = groups;
  const sign = Object.keys(SIGNS).find((candidate) => SIGNS[candidate]!.test(currency ?? unit ?? '')) ?? '';
  return `${sign}${BigInt(hundreds + whole)}.${cents?.padStart(2, '0') ?? fraction.padEnd(2, '0')}`;
}

function split(value: string): { sign: string; amount: string } {
  const sign = /^\D*/.exec(value)![0];
  return { sign, amount: value.slice(sign.length) };
}

function search(text: string, language: string, patterns: readonly string[]): TokenMatch[] {
  return searchTokens(withAmounts(text, tokenize(text, language)), patterns);
}

function mentionOf(match: TokenMatch, wantedValue: string): Mention {
  const value = valueIn(match);
  const [said, wanted] = [split(value), split(wantedValue)];
  const isSame = said.amount === wanted.amount && (!said.sign || !wanted.sign || said.sign === wanted.sign);
  // "Twelve fifty" is written both ways.
  const soundsSame = said.amount.replace(/\.00$/, '') === wanted.amount.replace('.', '');
  return {
    start: match.start,
    end: match.end,
    value,
    relation: isSame ? 'same' : soundsSame ? 'vague' : 'other',
    spellings(other) {
      const { sign, amount } = split(other);
      const written = Number(amount).toLocaleString('en', {
        minimumFractionDigits: amount.endsWith('.00') ? 0 : 2,
      });
      return [`${said.sign && (sign || said.sign)}${written}`];
    },
  };
}

export const money: FactKind = {
  example: '"$12.50", "12.50" or "40 euros"',
  read(written) {
    const europeanGroups = /\d\.\d{3},\d\d\b/.test(written);
    const text = europeanGroups ? written.replaceAll('.', '') : written;
    const [match, another] = search(text, 'en', [...STATED, AMOUNT]);
    return match && !another ? valueIn(match) : undefined;
  },
  mentions(text, { value, language }) {
    const matches = search(text, language, [...STATED, ...BARE]);
    const isStated = ({ groups }: TokenMatch): boolean => (groups.currency ?? groups.cents) !== undefined;
    return matches.flatMap((match): Mention[] => {
      const mention = mentionOf(match, value);
      if (isStated(match)) return [mention];
      // Beside a sum that is stated, a bare number is likely to be something else.
      return mention.relation === 'other'
        ? []
        : [matches.some(isStated) ? { ...mention, relation: 'vague' } : mention];
    });
  },
  neighbours: teenNeighbours,
};
