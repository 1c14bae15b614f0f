import { dbToPower } from '../audio/level.ts';
import { type CallEvent, type EventOf, eventsOf } from '../core/events.ts';
import type { Heard, Stretch } from '../core/heard.ts';
import { clipSpans, type Span } from '../core/spans.ts';
import { toSamples } from '../core/time.ts';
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
  recognize(speech: Int16Array): Promise<string> | string;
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
export function findAgentSpeech({
  samples,
  probabilities,
  events,
  pauseS,
}: Omit<Listening, 'recognize'>): Heard {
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

/** Only speech is recognised: models invent words for silence. */
export async function withWords(
  heard: Heard,
  wordsIn: (span: Span) => Promise<string> | string,
  live: readonly EventOf<'agent_words'>[] = [],
): Promise<Heard> {
  const stretches: Stretch[] = [];
  for (const stretch of heard.stretches) {
    let text = live.find((piece) => fits(piece, stretch))?.text || (await wordsIn(stretch));
    if (sentenceSaidTwice(text)) {
      // A recogniser can loop. A sentence that was really said twice is there in each half too.
      const [first, second] = halvesOf(stretch, heard.sounds);
      text = `${await wordsIn(first!)} ${await wordsIn(second!)}`.trim();
    }
    stretches.push({ ...stretch, text });
  }
  return { ...heard, stretches };
}

export function hear(listening: Listening): Promise<Heard> {
  const { samples, events, recognize } = listening;
  const wordsIn = ({ start_s, end_s }: Span) =>
    recognize(samples.subarray(toSamples(start_s), toSamples(end_s)));
  return withWords(findAgentSpeech(listening), wordsIn, eventsOf(events, 'agent_words'));
}
