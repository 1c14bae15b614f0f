import { dbToPower } from '../audio/level.ts';
import { type CallEvent, type EventOf, eventsOf } from '../core/events.ts';
import type { Heard, Stretch } from '../core/heard.ts';
import { clipSpans, type Span } from '../core/spans.ts';
import { measureEnvelope } from './envelope.ts';
import { findSpeech } from './find-speech.ts';
import { measureQuality } from './quality.ts';
import { sentenceSaidTwice } from './repeats.ts';
import { findStretches } from './stretches.ts';

const AUDIBLE_DB = -70;
/** Words that were recognised during the call are used if their piece had no more than this around the speech. */
const LIVE_SLACK_S = 0.3;

export interface Listening {
  samples: Int16Array;
  /** Silero's verdict on each 32 ms of `samples`. */
  probabilities: Float32Array;
  events: readonly CallEvent[];
  pauseS: number;
}

function fits({ t_s, end_s }: EventOf<'agent_words'>, stretch: Span): boolean {
  return [stretch.start_s - t_s, end_s - stretch.end_s].every(
    (slackS) => slackS >= 0 && slackS <= LIVE_SLACK_S,
  );
}

/** Some speech in two, at the pause nearest to its middle. */
function halvesOf(span: Span, sounds: readonly Span[]): Span[] {
  const middleS = (span.start_s + span.end_s) / 2;
  const pausesS = clipSpans(sounds, span).flatMap((sound, i, all) =>
    i > 0 ? (all[i - 1]!.end_s + sound.start_s) / 2 : [],
  );
  const atS = pausesS.sort((a, b) => Math.abs(a - middleS) - Math.abs(b - middleS))[0] ?? middleS;
  return [
    { start_s: span.start_s, end_s: atS },
    { start_s: atS, end_s: span.end_s },
  ];
}

/** Finds the speech in the agent's channel, without its words. */
export function findAgentSpeech({ samples, probabilities, events, pauseS }: Listening): Heard {
  const envelope = measureEnvelope(samples);
  const speech = findSpeech(envelope, probabilities);
  return {
    format: 1,
    sounds: speech.sounds,
    stretches: findStretches(speech, envelope, eventsOf(events, 'clear'), pauseS),
    audible: envelope.slow.some((power) => power > dbToPower(AUDIBLE_DB)),
    quality: measureQuality(samples, envelope, speech),
  };
}

/** Takes what it can from the words that were recognised during the call, and marks the rest as still to do. */
export function withLiveWords(heard: Heard, live: readonly EventOf<'agent_words'>[]): Heard {
  const stretches = heard.stretches.map((stretch): Stretch => {
    const text = live.find((piece) => fits(piece, stretch))?.text;
    return text && !sentenceSaidTwice(text) ? { ...stretch, text } : { ...stretch, untranscribed: true };
  });
  return { ...heard, stretches };
}

/** Recognises the stretches that are still to do: all, or those that touch `spans`. Models invent words for silence. */
export async function withWords(
  heard: Heard,
  wordsIn: (span: Span) => Promise<string> | string,
  spans?: readonly Span[],
): Promise<Heard> {
  const transcribed = async ({ untranscribed, ...stretch }: Stretch): Promise<Stretch> => {
    const text = await wordsIn(stretch);
    if (!sentenceSaidTwice(text)) return { ...stretch, text };
    // A recogniser can loop. A sentence that was really said twice is there in each half too.
    const halves = await Promise.all(halvesOf(stretch, heard.sounds).map((half) => wordsIn(half)));
    return { ...stretch, text: halves.join(' ').trim() };
  };
  const isWanted = (stretch: Stretch): boolean =>
    stretch.untranscribed === true && (!spans || clipSpans(spans, stretch).length > 0);
  if (!heard.stretches.some(isWanted)) return heard;
  const stretches = heard.stretches.map((stretch) => (isWanted(stretch) ? transcribed(stretch) : stretch));
  return { ...heard, stretches: await Promise.all(stretches) };
}
