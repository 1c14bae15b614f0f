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

interface WavFormat {
  audioFormat: number;
  numChannels: number;
  sampleRate: number;
  bitsPerSample: number;
  subformat: number[];
}

const EXTENSIBLE = 0xfffe;
const ENCODINGS = { pcm: 1, float: 3, aLaw: 6, muLaw: 7 };

/** A user's WAV in any common encoding, as 16 kHz mono. Throws if it is not one. */
export function decodeWav(bytes: Uint8Array): Int16Array {
  const wav = new wavefile.WaveFile(bytes);
  const { audioFormat, subformat, numChannels, sampleRate, bitsPerSample } = wav.fmt as WavFormat;
  const encoding = audioFormat === EXTENSIBLE ? subformat[0] : audioFormat;
  if (!Object.values(ENCODINGS).includes(encoding!)) throw new Error('its encoding is compressed');
  if (numChannels < 1 || sampleRate < 4000 || sampleRate > 384_000) throw new Error('its header is damaged');
  if (encoding === ENCODINGS.aLaw) wav.fromALaw();
  if (encoding === ENCODINGS.muLaw) wav.fromMuLaw();

  const interleaved = encoding === ENCODINGS.float ? floatSamples(wav, bitsPerSample) : integerSamples(wav);
  const mono = new Float32Array(Math.floor(interleaved.length / numChannels));
  for (let i = 0; i < mono.length * numChannels; i++) {
    mono[Math.floor(i / numChannels)]! += interleaved[i]! / numChannels;
  }
  return toInt16(resample(mono, sampleRate, SAMPLE_RATE_HZ));
}

// The library reads extensible float files as integers, so floats are read from the bytes.
function floatSamples(wav: wavefile.WaveFile, bitsPerSample: number): ArrayLike<number> {
  const { buffer } = Uint8Array.from((wav.data as { samples: Uint8Array }).samples);
  const length = Math.floor((buffer.byteLength * 8) / bitsPerSample);
  return bitsPerSample === 64 ? new Float64Array(buffer, 0, length) : new Float32Array(buffer, 0, length);
}

function integerSamples(wav: wavefile.WaveFile): ArrayLike<number> {
  const fullScale = 2 ** (Number(wav.bitDepth) - 1);
  const zero = wav.bitDepth === '8' ? fullScale : 0;
  return wav.getSamples(true).map((sample) => (sample - zero) / fullScale);
}
