import quickselect from 'quickselect';

/** Nearest rank: always one of the values, so a quantile over a limit points at a real moment. */
export function quantile(values: ArrayLike<number>, fraction: number): number | undefined {
  if (values.length === 0) return undefined;
  // The small step keeps 0.95 × 20 from rounding up to rank 20.
  const index = Math.max(Math.ceil(fraction * values.length - 1e-9), 1) - 1;
  const copy = new Float64Array(values);
  quickselect(copy as unknown as number[], index);
  return copy[index];
}
