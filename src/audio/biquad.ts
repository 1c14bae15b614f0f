import { SAMPLE_RATE_HZ } from '../core/time.ts';

export type Filter = (sample: number) => number;

/** Its coefficients: b0, b1, b2, a1 and a2. */
export type Section = [number, number, number, number, number];

/** Keeps a filter's state from decaying into slow denormal numbers in silence. */
export const TINY = 1e-25;

/** A second-order filter at the call's rate. The band-pass has unit gain at its centre. */
export function section(kind: 'low' | 'high' | 'band', frequencyHz: number, q = Math.SQRT1_2): Section {
  const omega = (2 * Math.PI * frequencyHz) / SAMPLE_RATE_HZ;
  const cos = Math.cos(omega);
  const alpha = Math.sin(omega) / (2 * q);
  const numerators = {
    low: [(1 - cos) / 2, 1 - cos, (1 - cos) / 2],
    high: [(1 + cos) / 2, -(1 + cos), (1 + cos) / 2],
    band: [alpha, 0, -alpha],
  };
  const [b0, b1, b2] = numerators[kind].map((b) => b / (1 + alpha)) as [number, number, number];
  return [b0, b1, b2, (-2 * cos) / (1 + alpha), (1 - alpha) / (1 + alpha)];
}

export function biquad(...design: Parameters<typeof section>): Filter {
  const [b0, b1, b2, a1, a2] = section(...design);
  // A typed array keeps the state unboxed, which a closure's variables are not.
  const state = new Float64Array(2);
  return (sample) => {
    const out = b0 * sample + state[0]!;
    state[0] = b1 * sample - a1 * out + state[1]! + TINY;
    state[1] = b2 * sample - a2 * out;
    return out;
  };
}
