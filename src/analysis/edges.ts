import { dbToPower } from '../audio/level.ts';
import { quantile } from '../core/quantile.ts';
import { type Envelope, sampled, toHops } from './envelope.ts';

/** Sound this far under a voice's loud syllables is not heard as speech. A tail is masked by what came before it. */
const UNDER_VOICE_DB = { start: 40, end: 36 };
const OVER_BACKGROUND_DB = 1.5;
const MAX_OUTWARD_HOPS = toHops(0.35);
const MAX_INWARD_HOPS = toHops(0.2);
/** A plosive's release can follow its silent closure by this much. */
const MAX_GAP_HOPS = toHops(0.14);
const FREE_GAP_HOPS = toHops(0.008);
/** Past a gap, sound could be a flicker of the background. The fainter it is, the longer it must last. */
const MIN_RUN_HOPS = { loud: toHops(0.006), clear: toHops(0.016), faint: toHops(0.04) };
const LOUD_DB = 3;
const MIN_BACKGROUND_SAMPLES = 15;
/** The most that a steady hiss rises over its median. */
const STEADY_SPREAD_DB = 5;
/** In a normal spread of levels, one in a thousand lies this many quartile steps over the median. */
const QUARTILES_TO_CEILING = 4.5;
const SPREAD_HOPS = 4;

/** What lies under the speech, as power. */
export interface Background {
  median: number;
  /** The most that it reaches between its knocks and clinks, if it has any. */
  steadyCeiling: number;
  ceiling: number;
}

/** The ceiling is capped at `maxSpreadDb` over the median, in case soft speech is among `hops`. */
export function measureBackground(
  power: Float32Array,
  hops: readonly number[],
  maxSpreadDb: number,
): Background {
  if (hops.length < MIN_BACKGROUND_SAMPLES) return { median: 0, steadyCeiling: 0, ceiling: 0 };
  const powers = sampled(power, hops);
  const median = quantile(powers, 0.5)!;
  const ceiling = Math.min(quantile(powers, 0.99)!, median * dbToPower(maxSpreadDb));
  const quartileStep = median > 0 ? quantile(powers, 0.75)! / median : 1;
  return { median, steadyCeiling: Math.min(ceiling, median * quartileStep ** QUARTILES_TO_CEILING), ceiling };
}

/** Chatter and music have peaks of their own, so the less steady a background, the more it takes to clear it. */
function clearOf({ median, ceiling }: Background): number {
  const unsteadiness = median > 0 ? ceiling / median / dbToPower(STEADY_SPREAD_DB) : 1;
  return ceiling * Math.max(1, unsteadiness);
}

/** From a hop near the edge of some speech, the first (`direction` -1) or last (+1) hop of that speech. */
export function refineEdge(
  { raw, fast, bands }: Envelope,
  fromHop: number,
  direction: -1 | 1,
  voicePower: number,
  backgrounds: readonly Background[],
): number {
  const audiblePower = voicePower * dbToPower(-UNDER_VOICE_DB[direction < 0 ? 'start' : 'end']);
  const soundOver = (ceilings: number[]): ((hop: number) => boolean) => {
    const limits = ceilings.map((ceiling) =>
      Math.max(ceiling * dbToPower(OVER_BACKGROUND_DB), audiblePower / bands.length / 2),
    );
    return (hop) => fast[hop]! > audiblePower && bands.some((band, i) => band[hop]! > limits[i]!);
  };
  const isSound = soundOver(backgrounds.map(({ steadyCeiling }) => steadyCeiling));
  const isClearSound = soundOver(backgrounds.map(clearOf));
  const isLoudSound = soundOver(backgrounds.map((background) => clearOf(background) * dbToPower(LOUD_DB)));

  let edge = fromHop;
  for (let step = 0; step < MAX_INWARD_HOPS; step++) {
    if (!isSound(fromHop - step * direction)) continue;
    edge = fromHop - step * direction;
    break;
  }

  const runs = [
    { holds: isLoudSound, minHops: MIN_RUN_HOPS.loud, hops: 0 },
    { holds: isClearSound, minHops: MIN_RUN_HOPS.clear, hops: 0 },
    { holds: soundOver(backgrounds.map(({ ceiling }) => ceiling)), minHops: MIN_RUN_HOPS.faint, hops: 0 },
  ];
  for (let hop = edge + direction; Math.abs(hop - fromHop) <= MAX_OUTWARD_HOPS; hop += direction) {
    const gapHops = Math.abs(hop - edge);
    if (gapHops - Math.max(...runs.map(({ hops }) => hops)) > MAX_GAP_HOPS) break;
    for (const run of runs) run.hops = run.holds(hop) ? run.hops + 1 : 0;
    if (runs.some(({ hops, minHops }) => hops >= minHops) || (gapHops <= FREE_GAP_HOPS && isSound(hop)))
      edge = hop;
  }

  // Filters and smoothing spread a sharp edge by a few hops.
  const spreadPower = Math.max(
    audiblePower,
    (fast[edge - (SPREAD_HOPS + 2) * direction] ?? 0) * dbToPower(-12),
  );
  for (let step = 0; step < SPREAD_HOPS && raw[edge]! <= spreadPower; step++) edge -= direction;
  return edge;
}
