import { closest } from 'fastest-levenshtein';
import type { Question, Scorer, Scores, SecondLook } from '../../core/second-look.ts';
import { contextOf } from './passages.ts';
import type { Statement } from './stance.ts';

/** The broad scorer's share, beside the keen one's. */
const BROAD_WEIGHT = 0.5;
/** A model pays about this for each symbol however plain it is, so it leans to hearing one too few. It is given back. */
const SYMBOL_COST = 1.3;
const MAX_SWALLOWED_WORDS = 8;

/** A value, as the best of its spellings. */
export interface Scored {
  value: string;
  text: string;
  score: number;
}

/** The wanted value against the likeliest other at one place. */
export interface Weighed {
  own: Scored;
  /** Likeliest first. */
  others: Scored[];
  /** How much likelier the wanted value is, as a natural logarithm. */
  margin: number;
}

interface Rivals {
  heard: readonly string[];
  /** One slip away from the wanted value. */
  near: readonly string[];
  /** If a heard value wins by this margin, the near ones could change nothing. */
  decisive: number;
}

function byScore(scored: readonly Scored[]): Scored[] {
  return scored.filter(({ score }) => Number.isFinite(score)).sort((a, b) => b.score - a.score);
}

function weighed(own: Scored, others: readonly Scored[]): Weighed {
  const ranked = byScore(others);
  return { own, others: ranked, margin: own.score - (ranked[0]?.score ?? Number.NEGATIVE_INFINITY) };
}

async function ask(
  scorer: Scorer,
  { passage, text, lacking, ...range }: Statement,
  choices: string[],
  variants: string[] = [],
): Promise<Scores> {
  const scores = await scorer.score(passage, { ...contextOf(text, range), choices, variants });
  if (lacking === undefined) return scores;
  const evened = (texts: string[], raw: number[]): number[] =>
    raw.map((score, i) => score + SYMBOL_COST * texts[i]!.split(/[ -]/).length);
  return { choices: evened(choices, scores.choices), variants: evened(variants, scores.variants) };
}

function countDoubles(text: string): number {
  return text.split('double ').length;
}

function withOneZero(text: string): string {
  return text.replace(/\b(oh|O)\b/g, 'zero');
}

/** The one that is nearest to a text, and the nearest that hides one more digit in a "double". */
function spellingsLike(text: string, spellings: readonly string[]): string[] {
  const doubled = spellings.filter((spelling) => countDoubles(spelling) === countDoubles(text) + 1);
  const hidden = doubled.filter((spelling) => spelling.length === text.length + 'double '.length);
  return [...new Set([closest(text, spellings), ...hidden])];
}

/** Tries the plain spellings, then those with "double" that are most like the best of them. */
async function bestSpelling(statement: Statement, value: string, scorer: Scorer): Promise<Scored> {
  const all = statement.spellings(value);
  const plain = all.filter((text) => countDoubles(text) === countDoubles(all[0]!));
  const { choices } = await ask(scorer, statement, plain);
  const best = byScore(plain.map((text, i) => ({ value, text, score: choices[i]! })))[0]!;
  const rest = all.filter(
    (text) => !plain.includes(text) && text.includes('zero') === best.text.includes('zero'),
  );
  if (rest.length === 0) return best;
  const { variants } = await ask(scorer, statement, [best.text], rest);
  return byScore([best, ...rest.map((text, i) => ({ value, text, score: variants[i]! }))])[0]!;
}

/** Scores a value against those that were heard, and against all that are one slip away from it. */
export async function weigh(
  statement: Statement,
  value: string,
  rivals: Rivals,
  scorer: Scorer,
): Promise<Weighed> {
  const scored: Scored[] = [];
  for (const one of new Set([value, ...rivals.heard]))
    scored.push(await bestSpelling(statement, one, scorer));
  const own = scored[0]!;
  const againstHeard = weighed(
    own,
    scored.filter((one) => one.value !== value),
  );
  if (againstHeard.margin <= -rivals.decisive) return againstHeard;

  const near = rivals.near
    .filter((one) => !rivals.heard.includes(one))
    .flatMap((one) =>
      spellingsLike(own.text, statement.spellings(one)).map((text) => ({ value: one, text })),
    );
  const { variants } =
    near.length > 0
      ? await ask(
          scorer,
          statement,
          [own.text],
          near.map(({ text }) => text),
        )
      : { variants: [] };
  const others = [...againstHeard.others, ...near.map((one, i) => ({ ...one, score: variants[i]! }))];
  return weighed(own, others);
}

/** Adds the other model's view of the closest contenders. The two seldom err alike when they score. */
export async function weighAgain(
  statement: Statement,
  { own, others }: Weighed,
  look: SecondLook,
): Promise<Weighed> {
  const contenders = [
    own,
    ...others.filter((one, i) => others.findIndex(({ value }) => value === one.value) === i).slice(0, 2),
  ];
  if (!look.keen || contenders.length === 1) return weighed(own, others);
  const rescored: Scored[] = [];
  for (const one of contenders) {
    // The two models may not agree on whether a 0 was "zero" or "oh".
    const alike = statement
      .spellings(one.value)
      .filter((text) => withOneZero(text) === withOneZero(one.text));
    const { choices } = await ask(look.broad, statement, alike);
    rescored.push({ ...one, score: one.score + BROAD_WEIGHT * Math.max(...choices) });
  }
  return weighed(rescored[0]!, rescored.slice(1));
}

/**
 * A recogniser can write symbols as a word, such as "okay" for K, which leaves a value short. Gives how much likelier
 * the wanted value is than a rival, if it may stand in place of some words on either side.
 */
export async function marginIfSwallowing(
  statement: Statement,
  own: string,
  rival: string,
  scorer: Scorer,
): Promise<number> {
  const { text, start, end, passage, lacking = 0 } = statement;
  const reach = Math.min(MAX_SWALLOWED_WORDS, 3 * lacking);
  const starts = [...text.slice(0, start).matchAll(/\S+/g)].map(({ index }) => index).slice(-reach);
  const ends = [...text.slice(end).matchAll(/[\p{L}\p{N}']+/gu)]
    .map(({ 0: word, index }) => end + index + word.length)
    .slice(0, reach);
  const widest = { start: starts[0] ?? start, end: ends.at(-1) ?? end };
  const put = (words: string, from: number, to: number): string =>
    text.slice(widest.start, from) + words + text.slice(to, widest.end);
  const choices = [
    put(rival, start, end),
    ...starts.map((from) => put(own, from, end)),
    ...ends.map((to) => put(own, start, to)),
    put(own, widest.start, widest.end),
  ];
  const question: Question = { ...contextOf(text, widest), choices, variants: [] };
  const [rivalScore, ...ownScores] = (await scorer.score(passage, question)).choices;
  return Math.max(...ownScores) - rivalScore!;
}
