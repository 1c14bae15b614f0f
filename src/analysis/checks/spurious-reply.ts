import type { Stretch } from '../../core/heard.ts';
import { isCheckIn, isFiller, isPuzzled } from '../../core/stock-phrases.ts';
import { formatSeconds } from '../../core/text.ts';
import { nextPromptS } from '../conversation.ts';
import { END_OF_CALL_S, endsMidSentence, usuallyEndsAbruptly } from '../cut-evidence.ts';
import { SHORTEST_CHECK_IN_S } from '../silences.ts';
import type { Timeline } from '../timeline.ts';
import { countingCheck, type Fault, nameOfSound, quoted } from './check.ts';

/** A reply to a sound begins within this time of its end. A stop for one comes no later. */
const REACTION_S = 2.5;
const BRIEF_PAUSE_S = 1;
/** Speech after this much quiet could be a check-in, whatever its words. */
const SHORTEST_IDLE_TIMER_S = 3.8;
const CAUSES = {
  echo: 'It has no echo cancellation, so it hears its own voice as the caller.',
  noise:
    'Its voice detector or recogniser takes noise for speech. Raise the threshold, or ignore turns with no words.',
  idle: 'Its idle timer starts when its audio is sent, not when it has played.',
};

type Spurious = Omit<Fault, 'call'>;

/** What the agent could hear at a moment when the caller made no sound. */
function backgroundAt({ effects }: Timeline, atS: number): 'echo' | 'noise' | undefined {
  const isOn = (type: string): boolean =>
    effects.some(({ chaos_type, t_s, end_s }) => chaos_type === type && t_s <= atS && atS <= end_s);
  return (['echo', 'noise'] as const).find(isOn);
}

function callerSoundedIn({ caller, keys }: Timeline, fromS: number, toS: number): boolean {
  return (
    caller.some(({ start_s, end_s }) => end_s > fromS && start_s < toS) ||
    keys.some(({ t_s, end_s }) => end_s > fromS && t_s < toS)
  );
}

/** Answers to a cough or side talk that came while the agent was waiting for the caller. */
function answersToAsides(call: Timeline): Spurious[] {
  return call.inQuiet.flatMap((aside) => {
    const untilS = Math.min(aside.end_s + REACTION_S, nextPromptS(call, aside.start_s));
    const at = call.stretches.findIndex(({ start_s }) => start_s > aside.start_s && start_s < untilS);
    const [before, speech] = [call.stretches[at - 1], call.stretches[at]];
    if (aside.anchor !== 'before_line' || !before || !speech) return [];
    // Check-ins are known only in English, and speech after a statement may be the rest of a slow reply.
    const wasWaiting = call.plan.language === 'en' && before.text.endsWith('?') && speech.text !== '';
    const mayCheckIn = isCheckIn(speech.text) || speech.start_s - before.end_s >= SHORTEST_IDLE_TIMER_S;
    if (!isPuzzled(speech.text) && (!wasWaiting || mayCheckIn)) return [];
    const message = `The agent answered ${nameOfSound(aside)} with ${quoted(speech.text)}`;
    return { at_s: speech.start_s, end_s: speech.end_s, message, usual_cause: CAUSES.noise };
  });
}

function stopForNothing(call: Timeline, speech: Stretch, next: Stretch | undefined): Spurious[] {
  const heard = backgroundAt(call, speech.end_s);
  const isSharp = speech.ending === 'abrupt' && endsMidSentence(speech) && !usuallyEndsAbruptly(call);
  const wasCut = (speech.ending === 'cleared' || isSharp) && speech.end_s < call.durationS - END_OF_CALL_S;
  if (!heard || !wasCut || callerSoundedIn(call, speech.end_s - REACTION_S, speech.end_s + BRIEF_PAUSE_S))
    return [];
  // As after a backchannel, it may stop for a moment if it then goes on.
  if (next && next.start_s - speech.end_s <= BRIEF_PAUSE_S && !isPuzzled(next.text)) return [];
  const message = `The agent broke off ${quoted(speech.text)} with nothing to hear but ${heard === 'echo' ? 'its own echo' : 'noise'}`;
  return [{ at_s: speech.end_s, end_s: next?.start_s ?? speech.end_s, message, usual_cause: CAUSES[heard] }];
}

/** Speech that comes too soon after the agent's own to be a check-in, and speaks to a caller who said nothing. */
function turnForNothing(call: Timeline, before: Stretch, speech: Stretch): Spurious[] {
  const pauseS = speech.start_s - before.end_s;
  const isUnprompted = !callerSoundedIn(call, before.start_s - BRIEF_PAUSE_S / 2, speech.start_s);
  if (!isUnprompted || pauseS >= SHORTEST_CHECK_IN_S || !before.text.endsWith('?') || isFiller(before.text))
    return [];
  if (isPuzzled(before.text) || isCheckIn(before.text) || /^\W*hello\W*$/i.test(before.text)) return [];
  const where = { at_s: speech.start_s, end_s: speech.end_s };
  if (isCheckIn(speech.text)) {
    const message = `The agent checked in only ${formatSeconds(pauseS)} after it had asked a question`;
    return [{ ...where, message, usual_cause: CAUSES.idle }];
  }
  const heard = backgroundAt(call, speech.start_s);
  if (!heard || !isPuzzled(speech.text)) return [];
  const message = `The agent answered ${heard === 'echo' ? 'its own echo' : 'noise'} with ${quoted(speech.text)}`;
  return [{ ...where, message, usual_cause: CAUSES[heard] }];
}

export const spuriousReply = countingCheck('spurious_replies', (call) => {
  const unprompted = call.stretches.flatMap((speech, i) => {
    const next = call.stretches[i + 1];
    return [...stopForNothing(call, speech, next), ...(next ? turnForNothing(call, speech, next) : [])].slice(
      0,
      1,
    );
  });
  return [...answersToAsides(call), ...unprompted].sort((a, b) => a.at_s - b.at_s);
});
