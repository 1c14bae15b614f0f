import type { ValueRange } from '../core/results.ts';

export function describeRange(
  { low, high }: ValueRange,
  format: (value: number) => string,
): string | undefined {
  if (low === null) return high === null ? undefined : `${format(high)} or less`;
  return high === null ? `${format(low)} or more` : `${format(low)} to ${format(high)}`;
}
