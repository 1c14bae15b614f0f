import { concat, fromBytes, toFloat, toInt16 } from '../../src/audio/pcm.ts';
import { resample } from '../../src/audio/resample.ts';
import { wavHeader } from '../../src/audio/wav.ts';
import { SAMPLE_RATE_HZ, toSamples } from '../../src/core/time.ts';
import type { Bugs } from './bugs.ts';

const PIECE_SAMPLES = toSamples(0.5);
const TOO_MUCH_GAIN = 12;
const STALL = { everyMs: 700, forMs: 200 };

function withHeaders(speech: Int16Array): Int16Array {
  const pieces: Int16Array[] = [];
  for (let from = 0; from < speech.length; from += PIECE_SAMPLES) {
    const piece = speech.subarray(from, from + PIECE_SAMPLES);
    pieces.push(fromBytes(wavHeader(1, piece.byteLength)), piece);
  }
  return concat(pieces);
}

/** A sentence as an agent with these bugs plays it. */
export function damaged(speech: Int16Array, bugs: Bugs): Int16Array {
  let audio = speech;
  if (bugs.has('wrong-sample-rate')) audio = toInt16(resample(toFloat(audio), SAMPLE_RATE_HZ, 24_000));
  if (bugs.has('clipped-audio')) audio = toInt16(toFloat(audio), TOO_MUCH_GAIN);
  return bugs.has('clicks') ? withHeaders(audio) : audio;
}

export function isStalled(bugs: Bugs, nowMs: number): boolean {
  return bugs.has('choppy-audio') && nowMs % STALL.everyMs < STALL.forMs;
}
