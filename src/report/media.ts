import { createMp3Encoder } from 'wasm-media-encoders';
import { toFloat } from '../audio/pcm.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';
import { PEAK_S } from './media-format.ts';

const PEAK_SAMPLES = toSamples(PEAK_S);
const ENCODE_SAMPLES = toSamples(10);
/** Keeps faint noise on an otherwise silent channel from being drawn at full height. */
const MIN_FULL_HEIGHT = 100;

let sharedEncoder: Awaited<ReturnType<typeof createMp3Encoder>> | undefined;

function peaksOf(samples: Int16Array): Uint8Array {
  const peaks = new Float32Array(Math.ceil(samples.length / PEAK_SAMPLES));
  let highest = MIN_FULL_HEIGHT;
  for (let i = 0; i < samples.length; i++) {
    const bin = Math.floor(i / PEAK_SAMPLES);
    peaks[bin] = Math.max(peaks[bin]!, Math.abs(samples[i]!));
    highest = Math.max(highest, peaks[bin]!);
  }
  return Uint8Array.from(peaks, (peak) => Math.round((255 * peak) / highest));
}

/** Each side is scaled to its own loudest moment, so a quiet agent is as easy to see. */
export function measurePeaks(caller: Int16Array, agent: Int16Array): Uint8Array {
  const [left, right] = [peaksOf(caller), peaksOf(agent)];
  return new Uint8Array(left.length * 2).map((_, i) => (i % 2 === 0 ? left : right)[i >> 1]!);
}

/** Constant bit rate, so that a browser seeks to the exact moment. */
export async function encodePlayback(caller: Int16Array, agent: Int16Array): Promise<Uint8Array> {
  sharedEncoder ??= await createMp3Encoder();
  const encoder = sharedEncoder;
  encoder.configure({
    sampleRate: SAMPLE_RATE_HZ,
    outputSampleRate: SAMPLE_RATE_HZ,
    channels: 2,
    bitrate: 48,
  });
  const pieces: Uint8Array[] = [];
  for (let start = 0; start < caller.length; start += ENCODE_SAMPLES) {
    const channels = [caller, agent].map((side) => toFloat(side.subarray(start, start + ENCODE_SAMPLES)));
    // The encoder reuses its buffer.
    pieces.push(encoder.encode(channels).slice());
  }
  return Buffer.concat([...pieces, encoder.finalize()]);
}
