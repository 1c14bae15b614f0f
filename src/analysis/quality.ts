import { dbToPower, meanPower, powerToDb } from '../audio/level.ts';
import type { Quality } from '../core/heard.ts';
import { quantile } from '../core/quantile.ts';
import { mergeSpans, type Span } from '../core/spans.ts';
import { round3, toSamples, toSeconds } from '../core/time.ts';
import { type Envelope, HOP_SAMPLES, hopsToSeconds, toHops } from './envelope.ts';
import type { FoundSpeech } from './find-speech.ts';
import { medianPitchHz } from './pitch.ts';

/** A voice dies away into a pause. Only a lost or late packet drops to nothing from this level in an instant. */
const HOLE = { shortestS: 0.01, longestS: 0.5, edgeS: 0.004, edgeUnderVoiceDb: 22, floorUnderVoiceDb: 60 };
/** A consonant's burst has a tail, and a voice's pulse has neighbours. A click has neither. */
const CLICK = { ownHops: 2, reachHops: toHops(0.024), overSurroundingsDb: 15, underVoiceDb: 3 };
/** Mu-law stops just short of full scale, and resampling ripples a flat top. */
const CLIPPED_SAMPLE = 31_000;
export const MAX_LISTED = 500;

function holesIn(samples: Int16Array, { start_s, end_s }: Span, voicePower: number): Span[] {
  const floor = 32_768 * Math.sqrt(voicePower * dbToPower(-HOLE.floorUnderVoiceDb));
  const edgeSamples = toSamples(HOLE.edgeS);
  const isLoud = (from: number): boolean =>
    meanPower(samples, from, from + edgeSamples) > voicePower * dbToPower(-HOLE.edgeUnderVoiceDb);
  const holes: Span[] = [];
  let quietFrom = toSamples(start_s);
  const [end, shortest] = [Math.min(samples.length, toSamples(end_s)), toSamples(HOLE.shortestS)];
  for (let i = quietFrom; i < end; i++) {
    if (Math.abs(samples[i]!) <= floor) continue;
    const isLongEnough = i - quietFrom >= shortest;
    if (isLongEnough && quietFrom >= edgeSamples && isLoud(quietFrom - edgeSamples) && isLoud(i)) {
      holes.push({ start_s: round3(toSeconds(quietFrom)), end_s: round3(toSeconds(i)) });
    }
    quietFrom = i + 1;
  }
  return holes;
}

/** The power of each hop's steps from sample to sample, in which a click stands out from a vowel. */
function stepPowers(samples: Int16Array): Float32Array {
  const powers = new Float32Array(Math.floor(samples.length / HOP_SAMPLES));
  for (let hop = 0; hop < powers.length; hop++) {
    let sum = 0;
    for (let i = Math.max(1, hop * HOP_SAMPLES); i < (hop + 1) * HOP_SAMPLES; i++) {
      const step = samples[i]! - samples[i - 1]!;
      sum += step * step;
    }
    powers[hop] = sum / (32_768 * 32_768 * HOP_SAMPLES);
  }
  return powers;
}

function clicksIn(samples: Int16Array, voicePower: number): number[] {
  const powers = stepPowers(samples);
  const [minPower, ratio] = [
    voicePower * dbToPower(-CLICK.underVoiceDb),
    dbToPower(CLICK.overSurroundingsDb),
  ];
  const clicksS: number[] = [];
  for (let hop = 0; hop < powers.length; hop++) {
    if (powers[hop]! < minPower) continue;
    let standsOut = true;
    for (let away = CLICK.ownHops; away <= CLICK.reachHops && standsOut; away++) {
      standsOut = Math.max(powers[hop - away] ?? 0, powers[hop + away] ?? 0) * ratio < powers[hop]!;
    }
    if (!standsOut) continue;
    clicksS.push(round3(hopsToSeconds(hop)));
    hop += CLICK.reachHops;
  }
  return clicksS;
}

function clippingIn(
  samples: Int16Array,
  sounds: readonly Span[],
): Pick<Quality, 'clipped_share' | 'clipped_at_s'> {
  let total = 0;
  let clipped = 0;
  let first = -1;
  for (const { start_s, end_s } of sounds) {
    const end = Math.min(samples.length, toSamples(end_s));
    for (let i = toSamples(start_s); i < end; i++, total++) {
      if (Math.abs(samples[i]!) < CLIPPED_SAMPLE) continue;
      if (clipped++ === 0) first = i;
    }
  }
  return {
    clipped_share: round3(clipped / total),
    clipped_at_s: first < 0 ? null : round3(toSeconds(first)),
  };
}

export function measureQuality(
  samples: Int16Array,
  envelope: Envelope,
  { sounds, voicePower }: FoundSpeech,
): Quality | undefined {
  if (sounds.length === 0) return undefined;
  // Loud clicks raise the measure of the voice's own level, so they are held to its middle instead.
  const levels = sounds.flatMap(
    ({ start_s, end_s }) => quantile(envelope.fast.subarray(toHops(start_s), toHops(end_s)), 0.75) ?? [],
  );
  return {
    voice_db: round3(powerToDb(voicePower)),
    pitch_hz: medianPitchHz(samples, sounds),
    holes: mergeSpans(sounds, HOLE.longestS)
      .flatMap((span) => holesIn(samples, span, voicePower))
      .slice(0, MAX_LISTED),
    clicks_s: clicksIn(samples, quantile(levels, 0.5)!).slice(0, MAX_LISTED),
    ...clippingIn(samples, sounds),
  };
}
