import { loudestDb, powerToDb } from '../audio/level.ts';
import type { EventOf } from '../core/events.ts';
import type { Stretch } from '../core/heard.ts';
import type { Span } from '../core/spans.ts';
import { type Envelope, toHops } from './envelope.ts';
import type { FoundSpeech } from './find-speech.ts';

/** Dropped audio this close to the voice's level was speech, not ambience or a tail. */
const CLEARED_UNDER_VOICE_DB = 15;
/** A clear that comes in a pause still cuts off the speech that was queued behind the pause. */
const CLEAR_AFTER_SOUND_S = 1;
/** A sentence that runs to its end is 17 dB or more under the voice in its last 10 ms. */
const ABRUPT = { lastS: 0.01, underVoiceDb: 13 };
/** Speech that is cut between two sounds was still at full level just before. */
const FADED = { lastS: 0.12, underVoiceDb: 6 };

function peakBeforeDb({ fast }: Envelope, endS: number, lastS: number): number {
  const tail = fast.subarray(Math.max(0, toHops(endS - lastS)), toHops(endS));
  return loudestDb(tail.map(powerToDb));
}

function endingOf(
  sound: Span,
  next: Span | undefined,
  envelope: Envelope,
  voiceDb: number,
  clears: readonly EventOf<'clear'>[],
): Stretch['ending'] {
  const untilS = Math.min(next?.start_s ?? Number.POSITIVE_INFINITY, sound.end_s + CLEAR_AFTER_SOUND_S);
  const cleared = clears.some(
    (clear) =>
      clear.t_s >= sound.end_s - 0.03 &&
      clear.t_s <= untilS &&
      clear.dropped_peak_db > voiceDb - CLEARED_UNDER_VOICE_DB,
  );
  if (cleared) return 'cleared';
  if (peakBeforeDb(envelope, sound.end_s, ABRUPT.lastS) > voiceDb - ABRUPT.underVoiceDb) return 'abrupt';
  return peakBeforeDb(envelope, sound.end_s, FADED.lastS) < voiceDb - FADED.underVoiceDb
    ? 'faded'
    : 'unclear';
}

/** Groups sounds into stretches. One ends at a full pause, or at a shorter one where it was cut. */
export function findStretches(
  { sounds, voicePower }: FoundSpeech,
  envelope: Envelope,
  clears: readonly EventOf<'clear'>[],
  pauseS: number,
): Stretch[] {
  const stretches: Stretch[] = [];
  let startS: number | undefined;
  sounds.forEach((sound, index) => {
    const next = sounds[index + 1];
    const ending = endingOf(sound, next, envelope, powerToDb(voicePower), clears);
    startS ??= sound.start_s;
    const wasCut = ending === 'cleared' || ending === 'abrupt';
    if (next && next.start_s - sound.end_s < pauseS && !wasCut) return;
    stretches.push({ start_s: startS, end_s: sound.end_s, text: '', ending });
    startS = undefined;
  });
  return stretches;
}
