import decode from '@audio/decode-wav';
import wavefile from 'wavefile';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { fromBytes, toBytes, toInt16 } from './pcm.ts';
import { resample } from './resample.ts';

export const WAV_HEADER_BYTES = 44;

/** The header of Callback's own 16 kHz 16-bit files. It stands alone because recordings are streamed. */
export function wavHeader(channels: 1 | 2, dataBytes: number): Uint8Array {
  const empty = new wavefile.WaveFile();
  empty.fromScratch(channels, SAMPLE_RATE_HZ, '16', []);
  const header = Buffer.from(empty.toBuffer());
  header.writeUInt32LE(WAV_HEADER_BYTES - 8 + dataBytes, 4);
  header.writeUInt32LE(dataBytes, WAV_HEADER_BYTES - 4);
  return header;
}

export function encodeWav(samples: Int16Array, channels: 1 | 2 = 1): Uint8Array {
  return Buffer.concat([wavHeader(channels, samples.byteLength), toBytes(samples)]);
}

/** The samples of a file that Callback wrote, interleaved if it is stereo. */
export function ownWavSamples(bytes: Uint8Array): Int16Array {
  return fromBytes(bytes.subarray(WAV_HEADER_BYTES));
}

export const FILE_RATE_HZ = { min: 4000, max: 384_000 };

export function mixDown(channels: readonly Float32Array[]): Float32Array {
  if (channels.length === 1) return channels[0]!;
  return channels[0]!.map(
    (_, i) => channels.reduce((sum, channel) => sum + channel[i]!, 0) / channels.length,
  );
}

/** A user's WAV in any common encoding, as 16 kHz mono. Throws if it is not one. */
export function decodeWav(bytes: Uint8Array): Int16Array {
  // A copy, as the decoder needs its samples aligned.
  const { channelData, sampleRate } = decode(new Uint8Array(bytes));
  if (channelData.length === 0) throw new Error('it holds no audio');
  if (sampleRate < FILE_RATE_HZ.min || sampleRate > FILE_RATE_HZ.max)
    throw new Error('its header is damaged');
  return toInt16(resample(mixDown(channelData), sampleRate, SAMPLE_RATE_HZ));
}
