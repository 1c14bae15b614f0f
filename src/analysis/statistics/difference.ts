import { mean, studentt, variance } from 'jstat';

/** How much higher one set of calls' mean is than another's, and how well that is known. */
export interface Difference {
  size: number;
  /** Absent if there are too few calls to tell how much they vary. */
  error?: { standard: number; freedom: number };
}

/**
 * Welch's estimate. A side with one call is taken to vary as the other does.
 * With `isCoarse` the spread is that of all the calls as one set, as in a test of two proportions.
 */
export function differenceOf(before: number[], after: number[], isCoarse = false): Difference {
  const size = mean(after) - mean(before);
  const spread = [before, after].filter(({ length }) => length > 1);
  const weight = 1 / before.length + 1 / after.length;
  if (spread.length === 0) return { size };
  if (isCoarse) {
    const all = [...before, ...after];
    return { size, error: { standard: Math.sqrt(variance(all) * weight), freedom: 1000 } };
  }
  if (spread.length === 1) {
    return {
      size,
      error: { standard: Math.sqrt(variance(spread[0]!, true) * weight), freedom: spread[0]!.length - 1 },
    };
  }
  const [first, second] = spread.map((values) => variance(values, true) / values.length + Number.EPSILON) as [
    number,
    number,
  ];
  const freedom =
    (first + second) ** 2 / (first ** 2 / (before.length - 1) + second ** 2 / (after.length - 1));
  return { size, error: { standard: Math.sqrt(first + second), freedom } };
}

/** For one difference from each of several scenarios. */
export function commonDifference(sizes: number[]): Difference {
  if (sizes.length < 2) return { size: sizes[0] ?? 0 };
  const standard = Math.sqrt(variance(sizes, true) / sizes.length);
  return { size: mean(sizes), error: { standard, freedom: sizes.length - 1 } };
}

/** The probability of so large a rise if nothing had changed. */
export function chanceOf({ size, error }: Difference): number {
  if (!error || size <= 0) return 1;
  return error.standard === 0 ? 0 : 1 - studentt.cdf(size / error.standard, error.freedom);
}

export function reachAt95({ error }: Difference): number | undefined {
  return error && studentt.inv(0.975, error.freedom) * error.standard;
}
