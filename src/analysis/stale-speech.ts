import type { Stretch } from '../core/heard.ts';
import { words } from '../core/text.ts';
import type { Controls } from './controls.ts';
import { type Conversation, nextPromptS, textOf, type Utterance } from './conversation.ts';
import { mayBeReaction, soundsFinished, usuallyEndsAbruptly } from './cut-evidence.ts';
import { landedOnly, type Reaction } from './reaction.ts';

const LONGEST_SCRAP_S = 1;
/** It takes this many words to know the old reply again, and as many to know a new one. */
const TELLING_WORDS = 4;
/** What was queued or lost around a cut can shift its place by a few words. */
const SHIFT_WORDS = 3;
const RESTART_WORDS = 2;

export interface StaleSpeech {
  bargeIn: Utterance;
  speech: Stretch;
}

/** Whether an answer opens in the middle of the old reply, and then turns to something else. */
function opensWithRest(answer: readonly string[], rest: readonly string[]): boolean {
  const isAlikeAt = (own: number, from: number): boolean => {
    // A word that was cut in two can be heard as several. The later a match begins, the longer it must be.
    const count = TELLING_WORDS + Math.max(0, own - 1);
    const run = rest.slice(from, from + count);
    return run.length === count && run.every((word, i) => word === answer[own + i]);
  };
  const shifts = [...Array(SHIFT_WORDS + 1).keys()];
  const opensAlike = shifts.some((from) => shifts.some((own) => isAlikeAt(own, from)));
  return opensAlike && answer.filter((word) => !rest.includes(word)).length >= TELLING_WORDS;
}

/** Speech from a reply that a barge-in had cancelled, played before the answer to that barge-in. */
export function findStaleSpeech(
  conversation: Conversation,
  controls: Controls,
  bargeIns: readonly Reaction[],
): StaleSpeech[] {
  const { stretches, caller } = conversation;
  return landedOnly(bargeIns).flatMap(({ utterance: bargeIn, outcome, stopS }) => {
    const untilS = nextPromptS(conversation, bargeIn.start_s);
    const stopped = stretches.find(({ end_s }) => end_s === stopS);
    const answer = stretches.filter(({ start_s }) => start_s > stopS! && start_s < untilS);
    const [speech] = answer;
    if (outcome !== 'yielded' || !stopped || !speech) return [];

    // A scrap that is cut off with nobody speaking was not cut by the caller.
    const isScrap =
      answer.length > 1 &&
      speech.ending === 'abrupt' &&
      speech.end_s - speech.start_s <= LONGEST_SCRAP_S &&
      speech.start_s > bargeIn.end_s &&
      !caller.some((sound) => sound !== bargeIn && mayBeReaction(speech, sound)) &&
      !usuallyEndsAbruptly({ ...conversation, stretches: stretches.filter((other) => other !== speech) });
    // After a stop between sentences, going on with the next one is what a person would do.
    const rest = soundsFinished(stopped) ? undefined : controls.restOf(conversation, stopped);
    const said = words(textOf(answer));
    // A new reply may well begin as the old one did.
    const startsOver = ` ${words(stopped.text).join(' ')} `.includes(
      ` ${said.slice(0, RESTART_WORDS).join(' ')} `,
    );
    const isRest = rest !== undefined && !startsOver && opensWithRest(said, rest);
    return isScrap || isRest ? [{ bargeIn, speech }] : [];
  });
}
