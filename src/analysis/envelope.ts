import { type Section, section, TINY } from '../audio/biquad.ts';
import { meanPower } from '../audio/level.ts';
import { toSamples, toSeconds } from '../core/time.ts';

export const HOP_SAMPLES = 32;

export function toHops(seconds: number): number {
  return Math.round(toSamples(seconds) / HOP_SAMPLES);
}

export function hopsToSeconds(hops: number): number {
  return toSeconds(hops * HOP_SAMPLES);
}

/** A channel's power every 2 ms, with full scale as 1. */
export interface Envelope {
  /** Unsmoothed, for the last step to an edge. */
  raw: Float32Array;
  /** Over 10 ms: bridges a low voice's pitch pulses. */
  fast: Float32Array;
  /** Over 30 ms: the level of a syllable. */
  slow: Float32Array;
  /** Over 10 ms, by frequency. A soft "s" or "m" that ambience hides overall still shows in its own band. */
  bands: Float32Array[];
}

const FAST_HOPS = 5;
const SLOW_HOPS = 15;

/** Two stages for each band, as ambience is often 30 dB stronger in the band next door. */
const BANDS: [Section, Section][] = [
  [section('high', 90), section('low', 400)],
  [section('high', 400), section('low', 1100)],
  [section('high', 1100), section('band', 1700, 0.9)],
  [section('high', 2600), section('band', 3400, 1)],
  [section('high', 4600), section('high', 4600)],
];

function smooth(power: Float32Array, hops: number): Float32Array {
  const reach = hops >> 1;
  const smoothed = new Float32Array(power.length);
  for (let hop = 0; hop < power.length; hop++) {
    let sum = 0;
    const last = Math.min(power.length - 1, hop + reach);
    for (let i = Math.max(0, hop - reach); i <= last; i++) sum += power[i]!;
    smoothed[hop] = sum / hops;
  }
  return smoothed;
}

/** The two stages are written out, as this loop is most of the time that a recording takes besides Silero. */
function bandPower(samples: Int16Array, raw: Float32Array, stages: [Section, Section]): Float32Array {
  const [b0, b1, b2, a1, a2, d0, d1, d2, c1, c2] = [...stages[0], ...stages[1]];
  const power = new Float32Array(raw.length);
  const state = new Float64Array(4);
  for (let hop = 0; hop < raw.length; hop++) {
    if (raw[hop] === 0) continue;
    let firstNext = state[0]!;
    let firstLast = state[1]!;
    let secondNext = state[2]!;
    let secondLast = state[3]!;
    let sum = 0;
    for (let i = hop * HOP_SAMPLES; i < (hop + 1) * HOP_SAMPLES; i++) {
      const sample = samples[i]! / 32_768;
      const middle = b0 * sample + firstNext;
      firstNext = b1 * sample + firstLast - a1 * middle;
      firstLast = b2 * sample + TINY - a2 * middle;
      const out = d0 * middle + secondNext;
      secondNext = d1 * middle + secondLast - c1 * out;
      secondLast = d2 * middle + TINY - c2 * out;
      sum += out * out;
    }
    state[0] = firstNext;
    state[1] = firstLast;
    state[2] = secondNext;
    state[3] = secondLast;
    power[hop] = sum / HOP_SAMPLES;
  }
  return power;
}

export function measureEnvelope(samples: Int16Array): Envelope {
  const raw = new Float32Array(Math.floor(samples.length / HOP_SAMPLES));
  for (let hop = 0; hop < raw.length; hop++) {
    raw[hop] = meanPower(samples, hop * HOP_SAMPLES, (hop + 1) * HOP_SAMPLES);
  }
  return {
    raw,
    fast: smooth(raw, FAST_HOPS),
    slow: smooth(raw, SLOW_HOPS),
    bands: BANDS.map((stages) => smooth(bandPower(samples, raw, stages), FAST_HOPS)),
  };
}

/** The values of `power` at `hops`. */
export function sampled(power: Float32Array, hops: readonly number[]): number[] {
  return hops.map((hop) => power[hop]!);
}
