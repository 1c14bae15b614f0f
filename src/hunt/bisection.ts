/** The point may lie a little outside what can be tried, which runs from 0 to 1. */
const OVERHANG = 0.12;
const POINTS = 600;
/** How gradually an agent goes from coping to failing: as a timer does, or as a recogniser does. */
const SLOPES = [0.002, 0.015, 0.08];
/** The chance that any one call comes out the wrong way. */
const LAPSE = 0.02;

/** Bisection that keeps a probability for every point, so that a wrong answer is outvoted by later ones. */
export class Bisection {
  private readonly points = Array.from(
    { length: POINTS },
    (_, i) => -OVERHANG + ((1 + 2 * OVERHANG) * (i + 0.5)) / POINTS,
  );
  private readonly likelihoods = SLOPES.map(() => new Float64Array(POINTS).fill(1));

  /** What to try next, from 0 to 1. */
  get next(): number {
    return Math.min(1, Math.max(0, this.quantile(0.5)));
  }

  tell(tried: number, held: boolean): void {
    for (const [slopeIndex, likelihood] of this.likelihoods.entries()) {
      for (const [i, point] of this.points.entries()) {
        const holds = 1 / (1 + Math.exp((tried - point) / SLOPES[slopeIndex]!));
        likelihood[i]! *= LAPSE + (1 - 2 * LAPSE) * (held ? holds : 1 - holds);
      }
    }
  }

  /** The point at which the agent stops coping lies below this with that probability. */
  quantile(share: number): number {
    const weights = this.points.map((_, i) => this.likelihoods.reduce((sum, one) => sum + one[i]!, 0));
    let left = share * weights.reduce((sum, weight) => sum + weight);
    for (const [i, weight] of weights.entries()) {
      left -= weight;
      if (left <= 0) return this.points[i]!;
    }
    return this.points.at(-1)!;
  }
}
