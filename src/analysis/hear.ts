import { dbToPower } from '../audio/level.ts';
import { type CallEvent, eventsOf } from '../core/events.ts';
import type { Heard } from '../core/heard.ts';
import { toSamples } from '../core/time.ts';
import { measureEnvelope } from './envelope.ts';
import { findSpeech } from './find-speech.ts';
import { findStretches } from './stretches.ts';

const AUDIBLE_DB = -70;

export interface Listening {
  samples: Int16Array;
  /** Silero's verdict on each 32 ms of `samples`. */
  probabilities: Float32Array;
  events: readonly CallEvent[];
  pauseS: number;
  recognize(speech: Int16Array): string;
}

/** Finds the speech in the agent's channel. Only speech is recognised: models invent words for silence. */
export function hear({ samples, probabilities, events, pauseS, recognize }: Listening): Heard {
  const envelope = measureEnvelope(samples);
  const speech = findSpeech(envelope, probabilities);
  const stretches = findStretches(speech, envelope, eventsOf(events, 'clear'), pauseS).map((stretch) => ({
    ...stretch,
    text: recognize(samples.subarray(toSamples(stretch.start_s), toSamples(stretch.end_s))),
  }));
  const audible = envelope.slow.some((power) => power > dbToPower(AUDIBLE_DB));
  return { format: 1, sounds: speech.sounds, stretches, audible };
}
