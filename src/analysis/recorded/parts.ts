import { blockLevelsDb, SILENCE_DB } from '../../audio/level.ts';
import type { Heard, Quality } from '../../core/heard.ts';
import { quantile } from '../../core/quantile.ts';
import { SIDES, type Side } from '../../core/sides.ts';
import { type Span, totalS } from '../../core/spans.ts';
import { round3, toSamples } from '../../core/time.ts';
import { MAX_LISTED } from '../quality.ts';
import type { FoundSides } from './sides.ts';

/** A long recording is heard in parts of about this length, on every core and in little memory. */
const PART_S = 300;
const SEARCH_S = 30;
const BLOCK_S = 0.1;
const PAUSE = { blocks: 6, overFloorDb: 15 };
/** Where a side says nothing for a whole part, its loudest sound is some background. */
const BACKGROUND_UNDER_VOICE_DB = 18;

export interface Part {
  span: Span;
  /** With times from the start of the part. */
  found: FoundSides;
}

/** The middle of the deepest pause that both sides share, if they share any. */
function sharedPauseS(sides: readonly Int16Array[]): number | undefined {
  const overFloorDb = sides.map((samples) => {
    const levelsDb = blockLevelsDb(samples, toSamples(BLOCK_S));
    const floorDb = Math.min(...levelsDb);
    return levelsDb.map((levelDb) => levelDb - floorDb);
  });
  const loudestDb = Array.from({ length: overFloorDb[0]!.length - PAUSE.blocks }, (_, block) =>
    Math.max(...overFloorDb.flatMap((levelsDb) => [...levelsDb.subarray(block, block + PAUSE.blocks)])),
  );
  const leastDb = Math.min(...loudestDb);
  return leastDb > PAUSE.overFloorDb ? undefined : (loudestDb.indexOf(leastDb) + PAUSE.blocks / 2) * BLOCK_S;
}

/** Splits only where neither side speaks. */
export async function splitAtPauses(
  durationS: number,
  read: (side: Side, span: Span) => Promise<Int16Array>,
): Promise<Span[]> {
  const cutsS = [0];
  for (let fromS = PART_S; fromS < durationS - PART_S / 2; ) {
    const span = { start_s: fromS, end_s: fromS + SEARCH_S };
    const pauseS = sharedPauseS(await Promise.all(SIDES.map((side) => read(side, span))));
    if (pauseS !== undefined) cutsS.push(round3(fromS + pauseS));
    fromS += pauseS === undefined ? SEARCH_S : PART_S;
  }
  return cutsS.map((start_s, i) => ({ start_s, end_s: cutsS[i + 1] ?? durationS }));
}

function moved<Item extends Span>(items: readonly Item[], { start_s: byS }: Span): Item[] {
  return items.map((item) => ({
    ...item,
    start_s: round3(item.start_s + byS),
    end_s: round3(item.end_s + byS),
  }));
}

/** The parts in which a side really speaks, and the one in which it speaks most. */
function spokenParts(
  parts: readonly Part[],
  voiceDbOf: (found: FoundSides) => number,
  soundsOf: (found: FoundSides) => Span[],
): { spoken: Part[]; main: FoundSides } {
  const mostFirst = parts.toSorted((a, b) => totalS(soundsOf(b.found)) - totalS(soundsOf(a.found)));
  const voicesDb = parts.flatMap(({ found }) => (soundsOf(found).length > 0 ? voiceDbOf(found) : []));
  const usualDb = quantile(voicesDb, 0.75) ?? SILENCE_DB;
  const isSpoken = ({ found }: Part): boolean => voiceDbOf(found) >= usualDb - BACKGROUND_UNDER_VOICE_DB;
  return { spoken: parts.filter(isSpoken), main: mostFirst.find(isSpoken)!.found };
}

function joinQuality(spoken: readonly Part[], main: Quality): Quality {
  const all = spoken.flatMap(({ span, found: { agent } }) =>
    agent.quality ? { ...agent.quality, span, speechS: totalS(agent.sounds) } : [],
  );
  const clippedS = all.reduce((sum, { clipped_share, speechS }) => sum + clipped_share * speechS, 0);
  const clipped = all.find(({ clipped_at_s }) => clipped_at_s !== null);
  return {
    ...main,
    holes: all.flatMap(({ holes, span }) => moved(holes, span)).slice(0, MAX_LISTED),
    clicks_s: all
      .flatMap(({ clicks_s, span }) => clicks_s.map((atS) => round3(atS + span.start_s)))
      .slice(0, MAX_LISTED),
    clipped_share: round3(clippedS / all.reduce((sum, { speechS }) => sum + speechS, 0)),
    clipped_at_s: clipped ? round3(clipped.clipped_at_s! + clipped.span.start_s) : null,
  };
}

function joinAgent(parts: readonly Part[]): Heard {
  const { spoken, main } = spokenParts(
    parts,
    ({ agent }) => agent.quality?.voice_db ?? SILENCE_DB,
    ({ agent }) => agent.sounds,
  );
  return {
    format: 1,
    sounds: spoken.flatMap(({ span, found }) => moved(found.agent.sounds, span)),
    stretches: spoken.flatMap(({ span, found }) => moved(found.agent.stretches, span)),
    audible: parts.some(({ found }) => found.agent.audible),
    quality: main.agent.quality && joinQuality(spoken, main.agent.quality),
  };
}

export function joinParts(parts: readonly Part[]): FoundSides {
  const { spoken, main } = spokenParts(
    parts,
    ({ callerVoiceDb }) => callerVoiceDb,
    ({ callerSounds }) => callerSounds,
  );
  return {
    ...main,
    durationS: round3(parts.at(-1)!.span.end_s),
    agent: joinAgent(parts),
    callerSounds: spoken.flatMap(({ span, found }) => moved(found.callerSounds, span)),
    callerNoises: spoken.flatMap(({ span, found }) => moved(found.callerNoises, span)),
  };
}
