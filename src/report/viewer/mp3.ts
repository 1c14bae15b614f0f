import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { MP3_DELAY_S } from '../media-format.ts';

const FRAME_S = 576 / SAMPLE_RATE_HZ;
/** At 16 kHz and up to 64 kbit/s, a frame has this many bytes for each step of its header's bit rate. */
const BYTES_PER_RATE_STEP = 36;
/** A frame keeps a part of its data in those before it. */
const LEAD_FRAMES = 12;

export interface Piece {
  buffer: AudioBuffer;
  /** Where in the buffer the wanted time is. */
  offsetS: number;
}

/** Decodes only a part of a call, so that an hour starts as soon as a minute does. */
export async function decodePiece(
  context: BaseAudioContext,
  mp3: Uint8Array,
  fromS: number,
  toS: number,
): Promise<Piece> {
  const frameBytes = BYTES_PER_RATE_STEP * (mp3[2]! >> 4);
  const first = Math.max(0, Math.floor((fromS + MP3_DELAY_S) / FRAME_S) - LEAD_FRAMES);
  const end = Math.min(Math.floor(mp3.length / frameBytes), Math.ceil((toS + MP3_DELAY_S) / FRAME_S) + 1);
  const buffer = await context.decodeAudioData(mp3.slice(first * frameBytes, end * frameBytes).buffer);
  // Decoders differ in what they drop at the start, so time is counted back from the end.
  return { buffer, offsetS: Math.max(0, buffer.duration - (end * FRAME_S - MP3_DELAY_S - fromS)) };
}
