import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import audioType from 'audio-type';
import { FILE_RATE_HZ } from '../audio/wav.ts';
import { CallbackError, explain } from '../core/errors.ts';

/** Small, as one piece of a well-compressed file is minutes of sound. */
const PIECE_BYTES = 2 ** 18;
/** Some writers put a tag after the end that their header states. */
const TRAILER_BYTES = 4096;
const REMEDY = 'Give a WAV, MP3, Ogg or FLAC file. `ffmpeg -i FILE call.wav` converts others.';

export interface Decoded {
  channelData: Float32Array[];
  sampleRate: number;
}

interface Decoder {
  decode(bytes: Uint8Array): Decoded;
  flush?(): Decoded;
  free(): void;
}

const DECODERS: Record<string, () => Promise<{ decoder(): Decoder | Promise<Decoder> }>> = {
  wav: () => import('@audio/decode-wav'),
  mp3: () => import('@audio/decode-mp3'),
  flac: () => import('@audio/decode-flac'),
  oga: () => import('@audio/decode-vorbis'),
  opus: () => import('@audio/decode-opus'),
};

/** A recorder that was stopped short leaves a size that is too small. With none, the decoder reads to the end. */
function dropStaleSize(opening: Uint8Array, fileBytes: number): void {
  const header = Buffer.from(opening.buffer);
  const sizeAt = header.indexOf('data') + 4;
  if (sizeAt < 4 || sizeAt + 4 > header.length) return;
  if (header.readUInt32LE(4) + TRAILER_BYTES < fileBytes) header.writeUInt32LE(0, sizeAt);
}

async function* piecesOf(path: string): AsyncGenerator<Decoded | undefined> {
  let decoder: Decoder | undefined;
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
      const bytes = new Uint8Array(chunk);
      if (!decoder) {
        const type = audioType(bytes);
        const load = DECODERS[type ?? ''];
        if (!load) throw new Error(type ? `it is in the ${type} format` : 'it is no audio file');
        if (type === 'wav') dropStaleSize(bytes, (await stat(path)).size);
        decoder = await (await load()).decoder();
      }
      yield decoder.decode(bytes);
    }
    yield decoder?.flush?.();
  } finally {
    decoder?.free();
  }
}

/** A user's audio file, piece by piece. Its kind is told from its bytes, whatever its name. */
export async function* decodeFile(path: string): AsyncGenerator<Decoded> {
  let first: Decoded | undefined;
  try {
    for await (const piece of piecesOf(path)) {
      if (!piece?.channelData[0]?.length) continue;
      first ??= piece;
      if (piece.sampleRate < FILE_RATE_HZ.min || piece.sampleRate > FILE_RATE_HZ.max)
        throw new Error('its header is damaged');
      if (piece.sampleRate !== first.sampleRate || piece.channelData.length !== first.channelData.length)
        throw new Error('its sample rate or its channels change part of the way through');
      yield piece;
    }
    if (!first) throw new Error('it holds no audio');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) throw error;
    throw new CallbackError(`${path} cannot be read: ${explain(error)}.`, REMEDY);
  }
}
