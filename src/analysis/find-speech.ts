import { dbToPower } from '../audio/level.ts';
import { isSpeech, VAD_WINDOW_SAMPLES } from '../audio/vad-input.ts';
import { quantile } from '../core/quantile.ts';
import { mergeSpans, type Span } from '../core/spans.ts';
import { round3 } from '../core/time.ts';
import { type Background, measureBackground, refineEdge } from './edges.ts';
import { type Envelope, HOP_SAMPLES, hopsToSeconds, sampled, toHops } from './envelope.ts';

/** Shorter gaps are part of speech: the closure of a "t", the joint between two words. */
export const MIN_PAUSE_S = 0.2;
const MIN_SPEECH_S = 0.05;
const MAX_WORD_GAP_S = 0.5;
const MAX_SCRAP_S = 0.15;
const MAX_MISSED_HOPS = toHops(0.8);
/** Soft consonants lie within this distance of a loud syllable. Past it is background. */
const SPEECH_REACH_HOPS = toHops(0.25);
const SURROUNDINGS_HOPS = toHops(0.75);
/** Levels are sampled every 10 ms, which loses nothing after smoothing. */
const STRIDE_HOPS = 5;
const MAX_SPREAD_DB = 12;
const MAX_BAND_SPREAD_DB = 20;

export interface FoundSpeech {
  sounds: Span[];
  /** The power of the voice's loud syllables; 0 when there is no speech. */
  voicePower: number;
}

function vadMask(probabilities: Float32Array, hopCount: number): Uint8Array {
  const hopsPerWindow = VAD_WINDOW_SAMPLES / HOP_SAMPLES;
  const mask = new Uint8Array(hopCount);
  let speech = false;
  probabilities.forEach((probability, window) => {
    speech = isSpeech(probability, speech);
    if (speech) mask.fill(1, window * hopsPerWindow, (window + 1) * hopsPerWindow);
  });
  return mask;
}

function hopsWhere(from: number, to: number, wanted: (hop: number) => boolean): number[] {
  const hops: number[] = [];
  for (let hop = from; hop < to; hop += STRIDE_HOPS) {
    if (wanted(hop)) hops.push(hop);
  }
  return hops;
}

/** Ignores what is far under the loudest speech, since Silero also calls distant chatter speech. */
function loudSyllablePower(powers: number[]): number {
  const peak = quantile(powers, 0.995) ?? 0;
  const foreground = powers.filter((power) => power >= peak * dbToPower(-18));
  return quantile(foreground, 0.85) ?? 0;
}

function spansOf(hops: readonly number[], gapS = MIN_PAUSE_S): Span[] {
  const spans = hops.map((hop) => ({ start_s: hopsToSeconds(hop), end_s: hopsToSeconds(hop + 1) }));
  return mergeSpans(spans, gapS);
}

/** Silero sometimes misses a whole first or last word. A short, loud sound that runs on into speech is one. */
function addMissedWords(vad: Uint8Array, loudHops: readonly number[]): void {
  for (const run of spansOf(loudHops, MAX_WORD_GAP_S)) {
    const heard = vad.subarray(toHops(run.start_s), toHops(run.end_s));
    const [first, last] = [heard.indexOf(1), heard.lastIndexOf(1)];
    if (first < 0) continue;
    if (first <= MAX_MISSED_HOPS) heard.fill(1, 0, first);
    if (heard.length - last <= MAX_MISSED_HOPS) heard.fill(1, last);
  }
}

/** Speech that is cut just after a pause leaves a scrap of a word, too short for Silero. */
function scrapsAfter(speech: readonly Span[], sounds: readonly Span[]): Span[] {
  const follows = (sound: Span): boolean => {
    const before = speech.findLast(({ start_s }) => start_s < sound.end_s);
    return (
      before !== undefined && before.end_s < sound.start_s && sound.start_s - before.end_s < MAX_WORD_GAP_S
    );
  };
  return sounds.filter((sound) => sound.end_s - sound.start_s <= MAX_SCRAP_S && follows(sound));
}

/** The part of some speech that is surely speech, from which its edges are sought. */
function coreOf(span: Span, slow: Float32Array): Span & { first: number; last: number; peak: number } {
  const [first, last] = [toHops(span.start_s), toHops(span.end_s) - 1];
  return { ...span, first, last, peak: quantile(slow.subarray(first, last + 1), 0.9)! };
}

/** Marks every hop that may belong to one of `spans`. */
function reachOf(spans: readonly Span[], hopCount: number): Uint8Array {
  const mask = new Uint8Array(hopCount);
  for (const span of spans) {
    mask.fill(
      1,
      Math.max(0, toHops(span.start_s) - SPEECH_REACH_HOPS),
      toHops(span.end_s) + SPEECH_REACH_HOPS,
    );
  }
  return mask;
}

/** Silero says whether there is speech; energy, against the channel's own background, says when. */
export function findSpeech(envelope: Envelope, probabilities: Float32Array): FoundSpeech {
  const { slow, raw } = envelope;
  const vad = vadMask(probabilities, slow.length);
  const hopsOver = (power: number): number[] => hopsWhere(0, slow.length, (hop) => slow[hop]! > power);
  const vadHopsOver = (power: number): number[] => hopsOver(power).filter((hop) => vad[hop] === 1);
  const voicePower = loudSyllablePower(sampled(slow, vadHopsOver(0)));
  if (voicePower === 0) return { sounds: [], voicePower };

  addMissedWords(vad, hopsOver(voicePower * dbToPower(-8)));
  const nearLoud = reachOf(spansOf(vadHopsOver(voicePower * dbToPower(-14))), slow.length);
  // The silence before a stream starts says nothing about its ambience.
  const firstSound = raw.findIndex((power) => power > 0);
  const background = hopsWhere(firstSound, slow.length, (hop) => !nearLoud[hop]);
  const { ceiling } = measureBackground(slow, background, MAX_SPREAD_DB);
  const usual = envelope.bands.map((band) => measureBackground(band, background, MAX_BAND_SPREAD_DB));

  const overBackground = Math.min(ceiling * dbToPower(4), voicePower * dbToPower(-8));
  const gate = Math.max(overBackground, voicePower * dbToPower(-35));
  const minPeak = Math.min(ceiling * dbToPower(10), voicePower * dbToPower(-6));
  const speech = spansOf(vadHopsOver(gate))
    .map((span) => coreOf(span, slow))
    .filter((core) => core.end_s - core.start_s >= MIN_SPEECH_S && core.peak > minPeak);
  // A cup or a key in the ambience is not voiced, so only the lowest band counts over ambience.
  const isClean = ceiling < voicePower * dbToPower(-45);
  const scrapPower = Math.max(voicePower * dbToPower(-25), usual[0]!.ceiling * dbToPower(7));
  const scrapHops = hopsWhere(
    0,
    slow.length,
    (hop) => (isClean ? slow : envelope.bands[0]!)[hop]! > scrapPower,
  );
  const scraps = scrapsAfter(speech, spansOf(scrapHops));
  const cores = [...speech, ...scraps.map((span) => coreOf(span, slow))].sort((a, b) => a.first - b.first);

  const nearSpeech = reachOf(cores, slow.length);
  const backgroundsIn = (from: number, to: number): Background[] => {
    const around = hopsWhere(Math.max(0, from), Math.min(slow.length, to), (hop) => !nearSpeech[hop]);
    // Hold music or typing may play for only a part of the call.
    return envelope.bands.map((band, i) => {
      const local = measureBackground(band, around, MAX_BAND_SPREAD_DB);
      return local.ceiling > usual[i]!.ceiling ? local : usual[i]!;
    });
  };
  const sounds = cores.map(({ first, last, peak }) => {
    const start = refineEdge(envelope, first, -1, peak, backgroundsIn(first - SURROUNDINGS_HOPS, first));
    const end = refineEdge(envelope, last, 1, peak, backgroundsIn(last, last + SURROUNDINGS_HOPS));
    return { start_s: round3(hopsToSeconds(start)), end_s: round3(hopsToSeconds(end + 1)) };
  });
  const spoken = sounds.filter((sound) => sound.end_s > sound.start_s);
  return { sounds: mergeSpans(spoken, MIN_PAUSE_S), voicePower };
}
