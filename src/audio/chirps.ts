import { SAMPLE_RATE_HZ, toSamples, toSeconds } from '../core/time.ts';

const CHIRP_SAMPLES = toSamples(0.06);
/** Inside a phone line's band. */
const SWEEP_HZ = { from: 400, to: 3200 };
const PEAK = 8000;
/** Also the longest delay that can be told. It is no whole number of frames, so chirps fall all over a frame. */
export const CHIRP_EVERY_S = 0.807;
/** A codec smears a chirp, but noise or speech matches one far less than this. */
const MIN_LIKENESS = 0.5;

const CHIRP = Int16Array.from({ length: CHIRP_SAMPLES }, (_, i) => {
  const share = i / CHIRP_SAMPLES;
  const meanHz = SWEEP_HZ.from + ((SWEEP_HZ.to - SWEEP_HZ.from) * share) / 2;
  return PEAK * Math.sin(Math.PI * share) * Math.sin((2 * Math.PI * meanHz * i) / SAMPLE_RATE_HZ);
});

/** A known signal that can be found again to the sample, even after a codec. */
export function chirpTrain(count: number): Int16Array {
  const train = new Int16Array(toSamples(count * CHIRP_EVERY_S));
  for (let n = 0; n < count; n++) train.set(CHIRP, toSamples(n * CHIRP_EVERY_S));
  return train;
}

/** How long after `fromS` the next chirp begins, or `undefined` if none comes before the one after it is due. */
export function chirpDelayS(samples: Int16Array, fromS: number): number | undefined {
  const from = toSamples(fromS);
  const lastStart = Math.min(from + toSamples(CHIRP_EVERY_S), samples.length) - CHIRP_SAMPLES;
  let best = { start: from, match: 0 };
  for (let start = from; start <= lastStart; start++) {
    let match = 0;
    for (let i = 0; i < CHIRP_SAMPLES; i++) match += CHIRP[i]! * samples[start + i]!;
    if (match > best.match) best = { start, match };
  }
  const energy = (audio: Int16Array): number => audio.reduce((sum, sample) => sum + sample * sample, 0);
  const found = samples.subarray(best.start, best.start + CHIRP_SAMPLES);
  const likeness = best.match / Math.sqrt(energy(CHIRP) * energy(found));
  return likeness >= MIN_LIKENESS ? toSeconds(best.start - from) : undefined;
}
