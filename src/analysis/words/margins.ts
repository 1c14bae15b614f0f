// How much likelier one reading must be than another, as a natural logarithm. bench/read-backs.js measures the result.
import { distance } from 'fastest-levenshtein';
import { soundAlike } from '../../words/facts/symbols.ts';
import type { Statement } from './stance.ts';
import type { Weighed } from './weigh.ts';

/** On the keen scorer's word alone; and if both recognisers, one or neither heard the value. */
const TO_PASS = { quick: 4, agreed: 0.5, heard: 2, unheard: 4 };
/** "Oh, oh, oh" is one long vowel, and models lean to hearing fewer in it. */
const TO_RULE_OUT_ONE_MORE_VOWEL = 7;
const REPEATED_VOWEL = /\b(oh|[AEIO]), \1, \1\b/;

const TO_FAIL = {
  agreed: 6,
  /** The recognisers heard different things. */
  disputed: 8,
  soundAlike: 14,
  /** Models drop one of a repeated symbol, or the last of many, even when it is plain to hear. */
  dropped: 18,
  /** A first or last symbol can melt into the word beside it, as "order C" into "odyssey". */
  edgeMissed: 24,
};

/** With a heard value this far ahead, it no longer matters how likely the wanted value's neighbours are. */
export const DECISIVE_MARGIN = TO_FAIL.soundAlike;

export function passes({ own, others, margin }: Weighed, basis: keyof typeof TO_PASS): boolean {
  const longer = others.find(
    ({ value, text }) => value.length > own.value.length && REPEATED_VOWEL.test(text),
  );
  return margin >= TO_PASS[basis] && (!longer || own.score - longer.score >= TO_RULE_OUT_ONE_MORE_VOWEL);
}

export function withoutRepeats(value: string): string {
  return value.replace(/(.)\1+/g, '$1');
}

/** Infinite for the ways in which recognisers garble a right value, which no score can tell from a wrong one. */
export function marginToFail(
  { lacking, text, start, end }: Statement,
  wanted: string,
  rival: string,
  isAgreed: boolean,
): number {
  const usual = isAgreed ? TO_FAIL.agreed : TO_FAIL.disputed;
  if (lacking === undefined) return usual;
  const [shortBy, slips] = [wanted.length - rival.length, distance(wanted, rival)];
  const isRecount = withoutRepeats(wanted) === withoutRepeats(rival);
  const isScrap = shortBy > 1 && slips <= shortBy + 1;
  const isGarbled = !isAgreed && slips > 1 && slips <= wanted.length / 2;
  const tookInWords = !isAgreed && shortBy < 0 && rival.includes(wanted) && !isRecount;
  const mayExclaim = rival === `0${wanted}` && /^oh?\b/i.test(text.slice(start));
  if (isScrap || isGarbled || tookInWords || mayExclaim) return Number.POSITIVE_INFINITY;

  const [hasWordBefore, hasWordAfter] = [
    /\S/.test(text.slice(0, start)),
    /^,? ?\p{L}/u.test(text.slice(end)),
  ];
  if ((wanted.endsWith(rival) && hasWordBefore) || (wanted.startsWith(rival) && hasWordAfter))
    return TO_FAIL.edgeMissed;
  if ((isRecount && (shortBy > 0 || !isAgreed)) || wanted.startsWith(rival)) return TO_FAIL.dropped;
  return soundAlike(wanted, rival) ? TO_FAIL.soundAlike : usual;
}
