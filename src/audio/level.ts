/** Stands for digital silence, whose level in decibels would be minus infinity. */
export const SILENCE_DB = -120;

const FULL_SCALE_POWER = 32_768 ** 2;

/** Mean power of `samples[from..to)`, with full scale as 1. */
export function meanPower(samples: Int16Array, from = 0, to = samples.length): number {
  const end = Math.min(to, samples.length);
  let sum = 0;
  for (let i = from; i < end; i++) sum += samples[i]! * samples[i]!;
  return end > from ? sum / (end - from) / FULL_SCALE_POWER : 0;
}

export function powerToDb(power: number): number {
  return Math.max(SILENCE_DB, 10 * Math.log10(power));
}

export function dbToPower(db: number): number {
  return 10 ** (db / 10);
}

/** The level of each block of `blockSamples`, in dBFS. */
export function blockLevelsDb(samples: Int16Array, blockSamples: number): Float32Array {
  const levels = new Float32Array(Math.ceil(samples.length / blockSamples));
  for (let block = 0; block < levels.length; block++) {
    levels[block] = powerToDb(meanPower(samples, block * blockSamples, (block + 1) * blockSamples));
  }
  return levels;
}

export function loudestDb(levelsDb: Iterable<number>): number {
  let loudest = SILENCE_DB;
  for (const level of levelsDb) loudest = Math.max(loudest, level);
  return loudest;
}
