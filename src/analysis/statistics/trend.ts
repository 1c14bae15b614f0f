import { corrcoeff, studentt } from 'jstat';
import { quantile } from '../../core/quantile.ts';

/** Far more pairs than this add nothing to a median, and would make a long call slow to judge. */
const MAX_PARTNERS = 50;

export interface Trend {
  /** From the first value to the last, along the median slope of their pairs, which one odd value cannot move. */
  rise: number;
  /** The probability of so steady a rise in values that only scatter. */
  chance: number;
}

export function trendOf(values: readonly number[]): Trend {
  const count = values.length;
  const step = Math.ceil(count / MAX_PARTNERS);
  const slopes: number[] = [];
  for (const [from, value] of values.entries()) {
    for (let to = from + step; to < count; to += step) slopes.push((values[to]! - value) / (to - from));
  }
  const correlation = Math.min(corrcoeff([...values.keys()], [...values]) || 0, 0.999_999);
  const t = correlation * Math.sqrt((count - 2) / (1 - correlation ** 2));
  return { rise: quantile(slopes, 0.5)! * (count - 1), chance: 1 - studentt.cdf(Math.max(t, 0), count - 2) };
}
