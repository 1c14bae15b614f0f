import { toFloat } from '../audio/pcm.ts';
import { quantile } from '../core/quantile.ts';
import { type Span, totalS } from '../core/spans.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';

/** Wide enough for any voice at half or twice its speed. */
const RANGE_HZ = { low: 40, high: 650 };
const WINDOW_SAMPLES = toSamples(0.03);
const SHORTEST_LAG = Math.floor(SAMPLE_RATE_HZ / RANGE_HZ.high);
const LONGEST_LAG = Math.ceil(SAMPLE_RATE_HZ / RANGE_HZ.low);
const PERIODIC_DIFFERENCE = 0.2;
const WINDOWS_TRIED = 120;
const MIN_VOICED_WINDOWS = 12;

/** The first lag at which the sound is nearly itself again, against its mean difference at shorter lags (YIN). */
function pitchOf(samples: Float32Array): number | undefined {
  let sum = 0;
  let best = PERIODIC_DIFFERENCE;
  let bestLag = 0;
  for (let lag = 1; lag <= LONGEST_LAG; lag++) {
    let difference = 0;
    for (let i = 0; i < WINDOW_SAMPLES; i += 3) {
      const step = samples[i]! - samples[i + lag]!;
      difference += step * step;
    }
    sum += difference;
    const relative = (difference * lag) / sum;
    if (lag >= SHORTEST_LAG && relative < best) {
      best = relative;
      bestLag = lag;
    } else if (bestLag > 0) break;
  }
  return bestLag > 0 ? SAMPLE_RATE_HZ / bestLag : undefined;
}

/** From a sample of windows spread over the speech, so that it takes the same time for any call. */
export function medianPitchHz(samples: Int16Array, sounds: readonly Span[]): number | null {
  const stepSamples = Math.max(WINDOW_SAMPLES, toSamples(totalS(sounds) / WINDOWS_TRIED));
  const pitchesHz: number[] = [];
  for (const { start_s, end_s } of sounds) {
    const last = Math.min(samples.length, toSamples(end_s)) - WINDOW_SAMPLES - LONGEST_LAG;
    for (let from = toSamples(start_s); from < last; from += stepSamples) {
      const pitchHz = pitchOf(toFloat(samples.subarray(from, from + WINDOW_SAMPLES + LONGEST_LAG)));
      if (pitchHz) pitchesHz.push(pitchHz);
    }
  }
  return pitchesHz.length >= MIN_VOICED_WINDOWS ? Math.round(quantile(pitchesHz, 0.5)!) : null;
}
