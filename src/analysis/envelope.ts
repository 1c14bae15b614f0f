import { biquad, type Filter } from '../audio/biquad.ts';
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
function bandFilters(): [Filter, Filter][] {
  return [
    [biquad('high', 90), biquad('low', 400)],
    [biquad('high', 400), biquad('low', 1100)],
    [biquad('high', 1100), biquad('band', 1700, 0.9)],
    [biquad('high', 2600), biquad('band', 3400, 1)],
    [biquad('high', 4600), biquad('high', 4600)],
  ];
}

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

function bandPower(samples: Int16Array, raw: Float32Array, [first, second]: [Filter, Filter]): Float32Array {
  const power = new Float32Array(raw.length);
  for (let hop = 0; hop < raw.length; hop++) {
    if (raw[hop] === 0) continue;
    let sum = 0;
    for (let i = hop * HOP_SAMPLES; i < (hop + 1) * HOP_SAMPLES; i++) {
      sum += second(first(samples[i]! / 32_768)) ** 2;
    }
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
    bands: bandFilters().map((filters) => smooth(bandPower(samples, raw, filters), FAST_HOPS)),
  };
}

/** The values of `power` at `hops`. */
export function sampled(power: Float32Array, hops: readonly number[]): number[] {
  return hops.map((hop) => power[hop]!);
}
