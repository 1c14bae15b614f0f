import { quantile } from '../../core/quantile.ts';

/** Levels are compared in blocks of this length. */
export const BLOCK_S = 0.01;
/** The longest round trip of a line's echo. */
const MAX_LAG_BLOCKS = 70;
const STEP_BLOCKS = 3;
const LARGEST_STEP_DB = 12;
const ACTIVE_UNDER_PEAK_DB = 25;
const LOUD_UNDER_PEAK_DB = 12;
const FLOOR_UNDER_PEAK_DB = 60;
/** Two unrelated voices are this alike by chance, over the root of the number of blocks. */
const CHANCE_LIKENESS = 6;
const MIN_LIKENESS = 0.1;

/** How one channel's sound gets into the other: through the air, or back down the line. */
export interface EchoPath {
  lagBlocks: number;
  gainDb: number;
  /** How closely the two rise and fall together, up to 1. */
  likeness: number;
}

export function peakDbOf(levelsDb: Float32Array): number {
  return quantile(levelsDb, 0.995) ?? 0;
}

/** Syllables show in how a level changes, whatever the level is and whoever's turn it is. */
function stepsOf(levelsDb: Float32Array): Float32Array {
  const floorDb = peakDbOf(levelsDb) - FLOOR_UNDER_PEAK_DB;
  return levelsDb.map((levelDb, block) => {
    const stepDb = Math.max(floorDb, levelDb) - Math.max(floorDb, levelsDb[block - STEP_BLOCKS] ?? levelDb);
    return Math.max(-LARGEST_STEP_DB, Math.min(LARGEST_STEP_DB, stepDb));
  });
}

export function blocksWithin(levelsDb: Float32Array, underPeakDb: number): number[] {
  const leastDb = peakDbOf(levelsDb) - underPeakDb;
  const blocks: number[] = [];
  for (let block = 0; block < levelsDb.length; block++) if (levelsDb[block]! > leastDb) blocks.push(block);
  return blocks;
}

function likenessAt(lagBlocks: number, from: Float32Array, into: Float32Array, blocks: number[]): number {
  let [shared, fromSum, intoSum] = [0, 0, 0];
  for (const block of blocks) {
    const [own, other] = [from[block]!, into[block + lagBlocks] ?? 0];
    shared += own * other;
    fromSum += own * own;
    intoSum += other * other;
  }
  return shared / Math.sqrt(fromSum * intoSum) || 0;
}

export function findEchoPath(fromDb: Float32Array, intoDb: Float32Array): EchoPath | undefined {
  const [from, into, active] = [stepsOf(fromDb), stepsOf(intoDb), blocksWithin(fromDb, ACTIVE_UNDER_PEAK_DB)];
  const byLag = Array.from({ length: MAX_LAG_BLOCKS + 1 }, (_, lag) => likenessAt(lag, from, into, active));
  const likeness = Math.max(...byLag);
  if (likeness < Math.max(MIN_LIKENESS, CHANCE_LIKENESS / Math.sqrt(active.length))) return undefined;
  const lagBlocks = byLag.indexOf(likeness);
  const gainsDb = blocksWithin(fromDb, LOUD_UNDER_PEAK_DB)
    .filter((block) => block + lagBlocks < intoDb.length)
    .map((block) => intoDb[block + lagBlocks]! - fromDb[block]!);
  return { lagBlocks, likeness, gainDb: quantile(gainsDb, 0.5) ?? 0 };
}
