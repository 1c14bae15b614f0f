import { blockLevelsDb, powerToDb } from '../../audio/level.ts';
import { CallbackError } from '../../core/errors.ts';
import type { Heard } from '../../core/heard.ts';
import { quantile } from '../../core/quantile.ts';
import { MIXED_REMEDY, type Side } from '../../core/sides.ts';
import { clipSpans, lengthS, mergeSpans, type Span, totalS } from '../../core/spans.ts';
import { round3, toSamples, toSeconds } from '../../core/time.ts';
import { measureEnvelope } from '../envelope.ts';
import { findSpeech } from '../find-speech.ts';
import { findAgentSpeech } from '../hear.ts';
import { keptShares, measureBands, suppress } from './bleed.ts';
import { BLOCK_S, blocksWithin, type EchoPath, findEchoPath } from './echo-path.ts';

/** Two channels of one mix rise and fall as one, at much the same level. */
const MIXED = { likeness: 0.9, apartDb: 6 };
/** No two people in one call speak at once for this share of their speech. */
const MAX_SHARED_SPEECH = 0.6;
const MIN_SPEECH_TO_TELL_S = 10;
const BACKGROUND_QUANTILE = 0.25;
const NOISE = { underPeakDb: 10, shortestS: 0.05 };

export interface TwoChannels {
  /** They may be changed. */
  samples: Record<Side, Int16Array>;
  /** Silero's verdict on each 32 ms. */
  probabilitiesOf(samples: Int16Array): Promise<Float32Array>;
}

/** The speech in a user's recording, as yet without words. */
export interface FoundSides {
  durationS: number;
  agent: Heard;
  /** Each with its level against the caller's loud syllables. */
  callerSounds: (Span & { levelDb: number })[];
  callerVoiceDb: number;
  /** How far the caller's voice is over their background. */
  callerClearDb: number;
  /** Loud sound on the caller's channel that is no speech, such as keypad tones. */
  callerNoises: Span[];
}

function levelsOf(samples: Int16Array): Float32Array {
  return blockLevelsDb(samples, toSamples(BLOCK_S));
}

function refuseMixed(path: EchoPath | undefined): void {
  if (!path || path.lagBlocks > 0 || path.likeness < MIXED.likeness || Math.abs(path.gainDb) > MIXED.apartDb)
    return;
  throw new CallbackError(
    'Both channels hold the same mix, so nothing shows who spoke when, or whether both spoke at once.',
    MIXED_REMEDY,
  );
}

/** For each side that has the other's voice in it, what to keep of each block. */
function findBleed({ caller, agent }: TwoChannels['samples']): Partial<Record<Side, Float32Array>> {
  const levels = { caller: levelsOf(caller), agent: levelsOf(agent) };
  const [intoCaller, intoAgent] = [
    findEchoPath(levels.agent, levels.caller),
    findEchoPath(levels.caller, levels.agent),
  ];
  refuseMixed(intoCaller);
  if (!intoCaller && !intoAgent) return {};

  // A channel that holds mostly bleed seems to leak back too. The weaker leak is the true one, so it goes first.
  const isCallerFirst = intoCaller && (!intoAgent || intoCaller.gainDb < intoAgent.gainDb);
  const [first, second] = isCallerFirst ? (['caller', 'agent'] as const) : (['agent', 'caller'] as const);
  const bands = { caller: measureBands(caller), agent: measureBands(agent) };
  const shares = keptShares(bands[second], bands[first], isCallerFirst ? intoCaller : intoAgent!);
  const back = findEchoPath(
    levels[first].map((levelDb, block) => levelDb + powerToDb(shares[block] ?? 1)),
    levels[second],
  );
  const cleaned = bands[first].map((band) => band.map((power, block) => power * shares[block]!));
  return { [first]: shares, [second]: back && keptShares(cleaned, bands[second], back) };
}

function noisesIn(levelsDb: Float32Array, speech: readonly Span[]): Span[] {
  const loud = blocksWithin(levelsDb, NOISE.underPeakDb).map((block) => ({
    start_s: block * BLOCK_S,
    end_s: (block + 1) * BLOCK_S,
  }));
  return mergeSpans(loud, 2 * BLOCK_S).filter(
    (span) => lengthS(span) >= NOISE.shortestS && clipSpans(speech, span).length === 0,
  );
}

function callerSide({
  samples,
  probabilities,
}: {
  samples: Int16Array;
  probabilities: Float32Array;
}): Omit<FoundSides, 'agent'> {
  const { sounds, voicePower } = findSpeech(measureEnvelope(samples), probabilities);
  const levelsDb = levelsOf(samples);
  const levelDbOf = ({ start_s, end_s }: Span): number =>
    quantile(levelsDb.subarray(Math.floor(start_s / BLOCK_S), Math.ceil(end_s / BLOCK_S)), 0.9)! -
    powerToDb(voicePower);
  return {
    durationS: round3(toSeconds(samples.length)),
    callerSounds: sounds.map((sound) => ({ ...sound, levelDb: levelDbOf(sound) })),
    callerVoiceDb: powerToDb(voicePower),
    callerClearDb: powerToDb(voicePower) - quantile(levelsDb, BACKGROUND_QUANTILE)!,
    callerNoises: noisesIn(levelsDb, sounds),
  };
}

export function refuseUnrelated({ callerSounds: caller, agent: { sounds: agent } }: FoundSides): void {
  const sharedS = totalS(caller.flatMap((span) => clipSpans(agent, span)));
  const mostS = Math.max(totalS(caller), totalS(agent));
  if (mostS < MIN_SPEECH_TO_TELL_S || sharedS < MAX_SHARED_SPEECH * mostS) return;
  throw new CallbackError(
    'The two sides speak at once most of the time, so they are mixed, or are not of one call.',
    MIXED_REMEDY,
  );
}

export async function findSides(channels: TwoChannels, pauseS: number): Promise<FoundSides> {
  const bleed = findBleed(channels.samples);
  const ownSound = async (side: Side) => {
    const samples = channels.samples[side];
    if (bleed[side]) suppress(samples, bleed[side]);
    return { samples, probabilities: await channels.probabilitiesOf(samples) };
  };
  const caller = callerSide(await ownSound('caller'));
  const agent = findAgentSpeech({ ...(await ownSound('agent')), events: [], pauseS });
  return { ...caller, agent };
}
