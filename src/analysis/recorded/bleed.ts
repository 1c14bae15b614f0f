import { dbToPower, powerToDb } from '../../audio/level.ts';
import { quantile } from '../../core/quantile.ts';
import { lengthS, mergeSpans, type Span } from '../../core/spans.ts';
import { toSamples } from '../../core/time.ts';
import { measureEnvelope, toHops } from '../envelope.ts';
import { BLOCK_S, blocksWithin, type EchoPath } from './echo-path.ts';

const BLOCK_SAMPLES = toSamples(BLOCK_S);
/** A room whose sound dies away by 60 dB in 0.6 s. */
const DECAY_PER_BLOCK = dbToPower(-1);
const EARLY_BLOCKS = 2;
const LOUD_UNDER_PEAK_DB = 15;
/** A band shows its leak only while it sounds, and not while it rings on. */
const FRESH_SHARE = 0.4;
/** Under the median, as the other side may be speaking too. */
const LEAK_QUANTILE = 0.4;
const OVER_LEAK_DB = 10;
const OVER_FLOOR_DB = 6;
const FLOOR_QUANTILE = 0.1;
const OWN = { bridgedS: 0.12, shortestS: 0.06, beforeS: 0.01, afterS: 0.04 };

/** A channel's power in each band, block by block. */
export type Bands = Float32Array[];

export function measureBands(samples: Int16Array): Bands {
  const hops = toHops(BLOCK_S);
  const blockCount = Math.floor(samples.length / BLOCK_SAMPLES);
  return measureEnvelope(samples).bands.map((band) =>
    new Float32Array(blockCount).map((_, block) => band[block * hops + (hops >> 1)]!),
  );
}

function sumOf(bands: Bands): Float32Array {
  return bands[0]!.map((_, block) => bands.reduce((sum, band) => sum + band[block]!, 0));
}

/** A band as it would arrive at full strength: late, and ringing on. */
function arriving(band: Float32Array, lagBlocks: number): Float32Array {
  let held = 0;
  return band.map((_, block) => {
    held = Math.max(held * DECAY_PER_BLOCK, band[block - lagBlocks] ?? 0);
    return Math.max(held, band[block - lagBlocks + 1] ?? 0, band[block - lagBlocks + EARLY_BLOCKS] ?? 0);
  });
}

/** The most that each band could owe to the other channel. */
function leakLimits(from: Bands, into: Bands, { lagBlocks }: EchoPath): Bands {
  const loud = blocksWithin(sumOf(from).map(powerToDb), LOUD_UNDER_PEAK_DB).map((block) => block + lagBlocks);
  return into.map((band, i) => {
    const source = arriving(from[i]!, lagBlocks);
    const floor = quantile(band, FLOOR_QUANTILE)!;
    const ratios = loud
      .filter((block) => block < band.length && from[i]![block - lagBlocks]! > source[block]! * FRESH_SHARE)
      .map((block) => Math.max(0, band[block]! - floor) / source[block]!);
    const leak = (quantile(ratios, LEAK_QUANTILE) ?? 0) * dbToPower(OVER_LEAK_DB);
    return source.map((power) => power * leak);
  });
}

function ownSpans(into: Bands, limits: Bands, total: Float32Array): Span[] {
  const floors = into.map((band) => quantile(band, FLOOR_QUANTILE)! * dbToPower(OVER_FLOOR_DB));
  const blocks: Span[] = [];
  total.forEach((power, block) => {
    const own = into.reduce(
      (sum, band, i) => sum + (band[block]! > limits[i]![block]! + floors[i]! ? band[block]! : 0),
      0,
    );
    if (own > power / 2) blocks.push({ start_s: block * BLOCK_S, end_s: (block + 1) * BLOCK_S });
  });
  const runs = mergeSpans(blocks, 1.5 * BLOCK_S).filter((run) => lengthS(run) > 2.5 * BLOCK_S);
  return mergeSpans(runs, OWN.bridgedS).filter((span) => lengthS(span) >= OWN.shortestS);
}

/** For each block, the share of its power to keep, so that the other side's voice sinks into the background. */
export function keptShares(from: Bands, into: Bands, path: EchoPath): Float32Array {
  const limits = leakLimits(from, into, path);
  const [total, leak] = [sumOf(into), sumOf(limits)];
  const floor = quantile(total, FLOOR_QUANTILE)!;
  const shares = total.map((power, block) => (leak[block]! > floor && power > floor ? floor / power : 1));
  for (const { start_s, end_s } of ownSpans(into, limits, total)) {
    const first = Math.max(0, Math.round((start_s - OWN.beforeS) / BLOCK_S));
    shares.fill(1, first, Math.round((end_s + OWN.afterS) / BLOCK_S));
  }
  return shares;
}

/** Works in place. The gain glides within each block, as a step would be a click. */
export function suppress(samples: Int16Array, shares: Float32Array): void {
  shares.forEach((share, block) => {
    const [from, to] = [shares[block - 1], shares[block + 1]].map((next = share) =>
      Math.sqrt(Math.min(share, next)),
    );
    if (from === 1 && to === 1) return;
    for (let i = 0; i < BLOCK_SAMPLES; i++)
      samples[block * BLOCK_SAMPLES + i]! *= from! + ((to! - from!) * i) / BLOCK_SAMPLES;
  });
}
