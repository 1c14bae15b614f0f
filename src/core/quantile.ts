/** Nearest rank: always one of the values, so a quantile over a limit points at a real moment. */
export function quantile(values: ArrayLike<number>, fraction: number): number | undefined {
  const sorted = Float64Array.from(values).sort();
  // The small step keeps 0.95 × 20 from rounding up to rank 20.
  const rank = Math.ceil(fraction * sorted.length - 1e-9);
  return sorted[Math.max(rank, 1) - 1];
}
