import type { CallEvent } from '../../core/events.ts';
import type { CallRecord, Heard } from '../../core/heard.ts';
import type { Plan } from '../../core/plan.ts';
import { mergeSpans } from '../../core/spans.ts';
import { isCheckIn, isFiller } from '../../core/stock-phrases.ts';
import { round3 } from '../../core/time.ts';
import { type CallerSound, classify, type Phrase } from './caller-kinds.ts';
import type { FoundSides } from './sides.ts';

/** Speech this far under the caller's own may be somebody else's in the room. */
const DISTANT_DB = -10;
/** Noise hides the tail of a word, so a reply seems later than it was: by up to this much, at this margin or less. */
const HIDDEN_TAIL = { mostS: 0.25, atClearDb: 20, noneFromDb: 40 };

export function phrasesOf({ callerSounds }: FoundSides, pauseS: number): Phrase[] {
  return mergeSpans(callerSounds, pauseS).map((span) => {
    const own = callerSounds.filter(({ start_s }) => start_s >= span.start_s && start_s < span.end_s);
    const voiced = own.map(({ start_s, end_s }) => ({ start_s, end_s }));
    return { ...span, voiced, isDistant: own.every(({ levelDb }) => levelDb < DISTANT_DB) };
  });
}

function hiddenTailS(clearDb: number): number {
  const { mostS, atClearDb, noneFromDb } = HIDDEN_TAIL;
  return round3(mostS * Math.min(1, Math.max(0, (noneFromDb - clearDb) / (noneFromDb - atClearDb))));
}

/** The times in which the caller left a question unanswered until the agent checked in, or for so long that it should have. */
function silencesOf({ stretches }: Heard, sounds: readonly CallerSound[], limitS: number): CallEvent[] {
  return sounds.flatMap((sound, index): CallEvent[] => {
    const before = sounds[index - 1];
    const said = stretches.filter(({ end_s }) => end_s > (before?.end_s ?? 0) && end_s < sound.start_s);
    const asked = said.find(({ text }) => text.endsWith('?'));
    if (
      !asked ||
      sound.kind !== 'turn' ||
      isFiller(before?.text ?? '') ||
      said.some(({ text }) => isFiller(text))
    )
      return [];
    const hasCheckIn = said.some((speech) => speech !== asked && isCheckIn(speech.text));
    if (!hasCheckIn && sound.start_s - said.at(-1)!.end_s <= limitS) return [];
    const line = sounds.slice(0, index + 1).filter(({ kind }) => kind === 'turn').length;
    return [
      { type: 'caller_silence', t_s: asked.end_s, end_s: sound.start_s, chaos_id: `silence-${line}`, line },
    ];
  });
}

/** A user's recording as the checks know a call: with the plan and the events that would have led to it. */
export function recordOf(blank: Plan, sides: FoundSides, phrases: readonly Phrase[]): CallRecord {
  const { agent: heard, callerNoises, durationS } = sides;
  const sounds = classify(phrases, heard.stretches, callerNoises, durationS);
  const counts = { turn: 0, barge_in: 0, backchannel: 0 };
  const speech = sounds.map(({ start_s, end_s, kind, text = '', voiced, inDoubt }): CallEvent => {
    const number = ++counts[kind];
    const place = kind === 'turn' ? { line: number } : { chaos_id: `${kind}-${number}` };
    const doubts = {
      in_doubt: inDoubt || undefined,
      end_doubt_s: hiddenTailS(sides.callerClearDb) || undefined,
    };
    return {
      type: 'caller_speech',
      t_s: start_s,
      end_s,
      kind,
      text,
      voiced,
      queued_s: 0,
      ...doubts,
      ...place,
    };
  });
  const events: CallEvent[] = [
    ...[...speech, ...silencesOf(heard, sounds, blank.limits.silence_reprompt_s)].sort(
      (a, b) => a.t_s - b.t_s,
    ),
    { type: 'ended', t_s: durationS, reason: 'recording_ended', unplayed_s: 0, frame_late_p99_ms: 0 },
  ];
  const plan = {
    ...blank,
    max_duration_s: durationS,
    speaks_first: (sounds[0]?.start_s ?? durationS) < (heard.stretches[0]?.start_s ?? durationS),
    script: sounds.filter(({ kind }) => kind === 'turn').map(({ text }) => ({ text })),
  };
  return { plan, events, heard };
}
