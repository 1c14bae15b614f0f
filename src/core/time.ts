/** Inside a call, time is the sample index at this rate. */
export const SAMPLE_RATE_HZ = 16_000;
export const PHONE_RATE_HZ = 8000;
export const FRAME_MS = 20;
export const FRAME_S = FRAME_MS / 1000;
export const FRAME_SAMPLES = (SAMPLE_RATE_HZ * FRAME_MS) / 1000;

export function toSamples(seconds: number): number {
  return Math.round(seconds * SAMPLE_RATE_HZ);
}

export function toSeconds(samples: number): number {
  return samples / SAMPLE_RATE_HZ;
}

/** Three decimals: milliseconds, for a time in seconds. */
export function round3(value: number): number {
  return Math.round(value * 1000) / 1000;
}
