import { blockLevelsDb, loudestDb } from '../audio/level.ts';
import { toFloat } from '../audio/pcm.ts';
import { toSamples } from '../core/time.ts';

const MAX_CLIP_SAMPLES = toSamples(20);
const SPLIT_SEARCH_SAMPLES = toSamples(6);
const BLOCK_SAMPLES = toSamples(0.1);
const PAD_SAMPLES = toSamples(0.15);
const TARGET_DB = -16;

/** Recognisers take short clips, so long speech is split where it is quietest. */
export function splitForModel(samples: Int16Array): Int16Array[] {
  if (samples.length <= MAX_CLIP_SAMPLES) return [samples];
  const searchFrom = MAX_CLIP_SAMPLES - SPLIT_SEARCH_SAMPLES;
  const levelsDb = blockLevelsDb(samples.subarray(searchFrom, MAX_CLIP_SAMPLES), BLOCK_SAMPLES);
  const at = searchFrom + (levelsDb.indexOf(Math.min(...levelsDb)) + 0.5) * BLOCK_SAMPLES;
  return [samples.subarray(0, at), ...splitForModel(samples.subarray(at))];
}

/** A clip at the level that recognisers expect, with a little silence at each end. */
export function levelled(clip: Int16Array): Float32Array {
  const gain = 10 ** ((TARGET_DB - loudestDb(blockLevelsDb(clip, BLOCK_SAMPLES))) / 20);
  const samples = new Float32Array(clip.length + 2 * PAD_SAMPLES);
  samples.set(toFloat(clip), PAD_SAMPLES);
  return samples.map((sample) => sample * gain);
}
