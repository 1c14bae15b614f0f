import { createMp3Encoder } from 'wasm-media-encoders';
import { channelOf, toFloat } from '../audio/pcm.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../core/time.ts';
import { PEAK_S } from './media-format.ts';

const PEAK_SAMPLES = toSamples(PEAK_S);
const BITRATE_KBPS = 32;
/** Keeps faint noise on an otherwise silent channel from being drawn at full height. */
const MIN_FULL_HEIGHT = 100;

let sharedEncoder: Awaited<ReturnType<typeof createMp3Encoder>> | undefined;

export interface Media {
  peaks: Uint8Array;
  mp3: Uint8Array;
}

/** The loudest sample of each side in each bin, interleaved as the samples are. */
function peaksOf(stereo: Int16Array): Int32Array {
  const peaks = new Int32Array(2 * Math.ceil(stereo.length / 2 / PEAK_SAMPLES));
  for (let i = 0; i < stereo.length; i++) {
    const bin = 2 * Math.floor((i >> 1) / PEAK_SAMPLES) + (i & 1);
    peaks[bin] = Math.max(peaks[bin]!, Math.abs(stereo[i]!));
  }
  return peaks;
}

/** Each side is scaled to its own loudest moment, so a quiet agent is as easy to see. */
function scaled(peaks: readonly number[]): Uint8Array {
  const highest = [MIN_FULL_HEIGHT, MIN_FULL_HEIGHT];
  peaks.forEach((peak, i) => {
    highest[i & 1] = Math.max(highest[i & 1]!, peak);
  });
  return Uint8Array.from(peaks, (peak, i) => Math.round((255 * peak) / highest[i & 1]!));
}

/** Each piece but the last must be a whole number of bins. The bit rate is constant, so any moment's frame can be found. */
export async function encodeMedia(pieces: AsyncIterable<Int16Array>): Promise<Media> {
  sharedEncoder ??= await createMp3Encoder();
  const encoder = sharedEncoder;
  encoder.configure({
    sampleRate: SAMPLE_RATE_HZ,
    outputSampleRate: SAMPLE_RATE_HZ,
    channels: 2,
    bitrate: BITRATE_KBPS,
  });
  const encoded: Uint8Array[] = [];
  const peaks: number[] = [];
  for await (const stereo of pieces) {
    peaks.push(...peaksOf(stereo));
    // The encoder reuses its buffer.
    encoded.push(encoder.encode([toFloat(channelOf(stereo, 0)), toFloat(channelOf(stereo, 1))]).slice());
  }
  return { peaks: scaled(peaks), mp3: Buffer.concat([...encoded, encoder.finalize()]) };
}
