import { createHash } from 'node:crypto';
import type { Clip } from '../core/plan.ts';
import { quantile } from '../core/quantile.ts';
import { mergeSpans, type Span } from '../core/spans.ts';
import { round3, toSamples, toSeconds } from '../core/time.ts';
import { blockLevelsDb, dbToPower, loudestDb, meanPower, SILENCE_DB } from './level.ts';
import { toBytes, toFloat, toInt16 } from './pcm.ts';

const BLOCK_SAMPLES = toSamples(0.005);
const UNDER_PEAK_DB = 40;
const OVER_ROOM_DB = 8;
const PAUSE_S = 0.2;
/** A usual level for speech on a phone line. */
const SPEECH_LEVEL_DB = -22;

/** Where a clip of one clean voice has sound. */
function voicedSpans(samples: Int16Array): Span[] {
  const levelsDb = blockLevelsDb(samples, BLOCK_SAMPLES);
  const peakDb = loudestDb(levelsDb);
  // A recorded line has room tone. The cap keeps a clip with no pause from losing its soft sounds.
  const roomDb = Math.min(quantile(levelsDb, 0.02) ?? SILENCE_DB, peakDb - 35);
  const edgeDb = Math.max(peakDb - UNDER_PEAK_DB, roomDb + OVER_ROOM_DB, SILENCE_DB);
  const blocks: Span[] = [];
  levelsDb.forEach((levelDb, block) => {
    if (levelDb <= edgeDb) return;
    const endSample = Math.min(samples.length, (block + 1) * BLOCK_SAMPLES);
    blocks.push({ start_s: toSeconds(block * BLOCK_SAMPLES), end_s: toSeconds(endSample) });
  });
  return mergeSpans(blocks, PAUSE_S);
}

function voicedPower(samples: Int16Array, voiced: readonly Span[]): number {
  let energy = 0;
  let length = 0;
  for (const span of voiced) {
    const part = samples.subarray(toSamples(span.start_s), toSamples(span.end_s));
    energy += meanPower(part) * part.length;
    length += part.length;
  }
  return length > 0 ? energy / length : 0;
}

/** Cuts off the quiet at both ends. Nothing is left of a silent clip. */
export function trimSilence(samples: Int16Array): Int16Array {
  const voiced = voicedSpans(samples);
  return samples.slice(toSamples(voiced[0]?.start_s ?? 0), toSamples(voiced.at(-1)?.end_s ?? 0));
}

/** Trims synthetic speech and brings it to phone level, so that every voice is as loud. */
export function finishSpeech(speech: Float32Array): Int16Array {
  // Half scale leaves room for a model that overshoots.
  const padded = toInt16(speech, 0.5);
  // Without its padding a clip seems to have more room tone, which moves its edges in once more.
  const samples = trimSilence(trimSilence(padded));
  const gain = Math.sqrt(dbToPower(SPEECH_LEVEL_DB) / voicedPower(samples, voicedSpans(samples)));
  return toInt16(toFloat(samples), gain);
}

export function makeClip(samples: Int16Array): Clip {
  const voiced = voicedSpans(samples);
  return {
    sha256: createHash('sha256').update(toBytes(samples)).digest('hex'),
    samples,
    voiced: voiced.map((span) => ({ start_s: round3(span.start_s), end_s: round3(span.end_s) })),
    power: voicedPower(samples, voiced),
  };
}
