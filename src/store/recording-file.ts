import { open, stat } from 'node:fs/promises';
import { toBytes } from '../audio/pcm.ts';
import { WAV_HEADER_BYTES } from '../audio/wav.ts';
import { SIDES, type Side } from '../core/sides.ts';
import type { Span } from '../core/spans.ts';
import { toSamples } from '../core/time.ts';

const PAIR_BYTES = 4;
const PIECE_SAMPLES = toSamples(10);

/** Returns how many samples it copied. */
function copyChannel(stereo: Int16Array, channel: number, into: Int16Array): number {
  const count = stereo.length >> 1;
  for (let i = 0; i < count; i++) into[i] = stereo[2 * i + channel]!;
  return count;
}

/** A call.wav, read in pieces so that a long one is never all in memory. */
export class RecordingFile {
  constructor(private readonly path: string) {}

  async sampleCount(): Promise<number> {
    return Math.floor(((await stat(this.path)).size - WAV_HEADER_BYTES) / PAIR_BYTES);
  }

  /** Both sides, interleaved. Each piece is good only until the next. */
  async *pieces(from = 0, to = Number.POSITIVE_INFINITY): AsyncGenerator<Int16Array> {
    const file = await open(this.path);
    try {
      const piece = new Int16Array(2 * Math.min(PIECE_SAMPLES, to - from));
      for (let at = from; at < to; at += PIECE_SAMPLES) {
        const wanted = toBytes(piece.subarray(0, 2 * (to - at)));
        const { bytesRead } = await file.read(wanted, 0, wanted.length, WAV_HEADER_BYTES + at * PAIR_BYTES);
        if (bytesRead < PAIR_BYTES) return;
        yield piece.subarray(0, 2 * Math.floor(bytesRead / PAIR_BYTES));
      }
    } finally {
      await file.close();
    }
  }

  async read(side: Side, span?: Span): Promise<Int16Array> {
    const [from, to] = span
      ? [toSamples(span.start_s), toSamples(span.end_s)]
      : [0, await this.sampleCount()];
    const [samples, channel] = [new Int16Array(to - from), SIDES.indexOf(side)];
    let filled = 0;
    for await (const stereo of this.pieces(from, to))
      filled += copyChannel(stereo, channel, samples.subarray(filled));
    return samples.subarray(0, filled);
  }
}
