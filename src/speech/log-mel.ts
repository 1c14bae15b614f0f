import FFT from 'fft.js';
import { SAMPLE_RATE_HZ } from '../core/time.ts';

export const MEL_BANDS = 80;
/** Whisper always takes 30 s. */
export const MEL_FRAMES = 3000;
const WINDOW_SAMPLES = 400;
const HOP_SAMPLES = 160;
/** Whisper's own transform is as long as its window. Padding it to a power of two gives the same bands, faster. */
const FFT_SIZE = 512;
const BIN_COUNT = FFT_SIZE / 2 + 1;
const RANGE_LOG10 = 8;

/** Slaney's scale: linear up to 1 kHz, which is 15 mel, and logarithmic from there. */
const LOG_STEP = Math.log(6.4) / 27;
const TOP_MEL = 15 + Math.log(SAMPLE_RATE_HZ / 2 / 1000) / LOG_STEP;

function edgeHz(edge: number): number {
  const mel = (edge * TOP_MEL) / (MEL_BANDS + 1);
  return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp((mel - 15) * LOG_STEP);
}

function triangle(band: number): { firstBin: number; weights: Float32Array } {
  const [lowHz, centreHz, highHz] = [edgeHz(band), edgeHz(band + 1), edgeHz(band + 2)];
  const binHz = SAMPLE_RATE_HZ / FFT_SIZE;
  const firstBin = Math.ceil(lowHz / binHz);
  const gain = ((2 / (highHz - lowHz)) * WINDOW_SAMPLES) / FFT_SIZE;
  const weights = new Float32Array(Math.min(BIN_COUNT, Math.ceil(highHz / binHz)) - firstBin).map((_, i) => {
    const hz = (firstBin + i) * binHz;
    return gain * Math.min((hz - lowHz) / (centreHz - lowHz), (highHz - hz) / (highHz - centreHz));
  });
  return { firstBin, weights };
}

const FILTERS = Array.from({ length: MEL_BANDS }, (_, band) => triangle(band));
const HANN = new Float32Array(WINDOW_SAMPLES).map((_, i) => Math.sin((Math.PI * i) / WINDOW_SAMPLES) ** 2);

/** Whisper's input for up to 30 s of audio, band by band. */
export function logMel(samples: Float32Array): Float32Array {
  const fft = new FFT(FFT_SIZE);
  const [frame, spectrum] = [new Float64Array(FFT_SIZE), new Float64Array(2 * FFT_SIZE)];
  const bands = new Float32Array(MEL_BANDS * MEL_FRAMES).fill(-10);
  const frameCount = Math.min(MEL_FRAMES, Math.ceil((samples.length + WINDOW_SAMPLES / 2) / HOP_SAMPLES));
  let peak = -10;
  for (let at = 0; at < frameCount; at++) {
    const first = at * HOP_SAMPLES - WINDOW_SAMPLES / 2;
    for (let i = 0; i < WINDOW_SAMPLES; i++) frame[i] = HANN[i]! * (samples[first + i] ?? 0);
    fft.realTransform(spectrum, frame);
    for (const [band, { firstBin, weights }] of FILTERS.entries()) {
      let power = 1e-10;
      for (let i = 0, bin = 2 * firstBin; i < weights.length; i++, bin += 2) {
        power += weights[i]! * (spectrum[bin]! * spectrum[bin]! + spectrum[bin + 1]! * spectrum[bin + 1]!);
      }
      bands[band * MEL_FRAMES + at] = Math.log10(power);
      peak = Math.max(peak, Math.log10(power));
    }
  }
  return bands.map((level) => (Math.max(level, peak - RANGE_LOG10) + 4) / 4);
}
