import { searchTokens, textsOf, tokenize, withAmounts } from '../tokens.ts';
import { type FactKind, type Mention, teenNeighbours, type Wanted } from './kind.ts';

const NUMBER = '(?<count>\\d+|both)';
const IN_WORDS: Record<string, string> = { a: '1', an: '1', both: '2' };
const PEOPLE = /^(people|persons?|guests?)$/;
const NOT_A_COUNT = "(?! (?:[ap] ?m|o'clock|\\d\\d|minutes?|hours?|days?|nights?|dollars|euros|pounds))";
const OF_PEOPLE = [
  `${NUMBER}(?= (?:people|persons?|guests?|adults?|diners?|of (?:you|us)|personas?|personnes?|personen|persone|pessoas)(?!\\S))`,
  `(?<=\\b(?:party|group) (?:of|size is|size of) )${NUMBER}`,
  `(?<=\\b(?:table|booking|reservation|room) (?:is )?for )${NUMBER}${NOT_A_COUNT}`,
];

function patternsFor({ of = 'people', language }: Wanted): string[] {
  const noun = textsOf(tokenize(of, language)).filter((word) => /^[\p{L}\p{M}']+$/u.test(word));
  if (PEOPLE.test(noun.join(' '))) return OF_PEOPLE;
  const stem = `${noun.join(' ').replace(/(ies|es|s|y)$/, '')}\\p{L}{0,3}`;
  return [
    `(?<count>\\d+|an?|both)(?= (?:\\d+ \\p{L}+ |(?!for |at |on |and |of |few |couple |an? )\\p{L}+ ){0,2}${stem}(?!\\S))(?! (?:inch|ounce|oz|litre|liter|pound|foot|piece) )`,
    `(?<=\\b${stem} (?:is|of|:) )${NUMBER}`,
  ];
}

export const count: FactKind = {
  example: 'a whole number, such as 4',
  read(written, language) {
    const [token, another] = withAmounts(written, tokenize(written, language));
    return token && !another && /^\d+(\.0+)?$/.test(token.text) ? String(Number(token.text)) : undefined;
  },
  mentions(text, wanted) {
    const tokens = withAmounts(text, tokenize(text, wanted.language));
    // The right number with no word of what it counts may still be the one that is meant.
    const alone = `(?<![$€£₹] |\\bat )(?<alone>${wanted.value})${NOT_A_COUNT}`;
    return searchTokens(tokens, [...patternsFor(wanted), alone]).flatMap(
      ({ start, end, groups }): Mention[] => {
        const value = IN_WORDS[groups.count ?? ''] ?? groups.count ?? groups.alone!;
        const relation = groups.alone ? 'vague' : value === wanted.value ? 'same' : 'other';
        // "A pizza" may be one of several, so it can be right but never wrong.
        if (relation === 'other' && /^an?$/.test(groups.count ?? '')) return [];
        return [{ start, end, value, relation, spellings: (other) => [other] }];
      },
    );
  },
  neighbours: teenNeighbours,
};
