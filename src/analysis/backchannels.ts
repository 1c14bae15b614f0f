import type { Stretch } from '../core/heard.ts';
import { lengthS, totalS } from '../core/spans.ts';
import { isFiller } from '../core/stock-phrases.ts';
import { words } from '../core/text.ts';
import { round3 } from '../core/time.ts';
import type { Controls } from './controls.ts';
import { type Conversation, nextPromptS, textOf, type Utterance } from './conversation.ts';
import {
  END_OF_CALL_S,
  endsMidSentence,
  mayBeReaction,
  repeatedWords,
  soundsCut,
  soundsFinished,
  usuallyEndsAbruptly,
} from './cut-evidence.ts';
import { MET_NATURAL_END, type Reaction, speechUnder } from './reaction.ts';

/** Speech must outlast a backchannel by this much to show that the agent talked through it. */
const TALKED_THROUGH_S = 0.2;
/** Two sentences can open alike, so without a cut it takes this many words to show a restart. */
const SURE_RESTART_WORDS = 5;
/** An agent that waits for a transcript stops later than most. So late, only a clear shows that it was a stop. */
const LATE_REACTION_S = 2.5;
/** After a sound has ended, an agent that paused for it needs this long to show that it goes on. */
const TIME_TO_GO_ON_S = 1;
const SAME_REST_S = 0.3;
const LONGEST_TAIL_S = 0.2;
const QUEUE_MARGIN_S = 0.03;
const LONGEST_FILLER_REST_S = 1;

function isBargeInAt({ prompts }: Conversation, atS: number): boolean {
  return prompts.some(({ start_s, kind }) => start_s === atS && kind === 'barge_in');
}

/** An earlier sound may have cut "let me check" in two. */
function endsFiller({ stretches }: Conversation, stopped: Stretch): boolean {
  const before = stretches[stretches.indexOf(stopped) - 1];
  const isRest = before !== undefined && soundsCut(before) && lengthS(stopped) < LONGEST_FILLER_REST_S;
  return isFiller(stopped.text) || (isRest && isFiller(textOf([before, stopped])));
}

/** Silence is no proof of a stop: speakers breathe and sentences end. */
function wasCut(
  conversation: Conversation,
  controls: Controls,
  stopped: Stretch,
  next: Stretch | undefined,
): boolean {
  if (stopped.ending === 'cleared') return true;
  if (controls.endsThereToo(conversation, stopped)) return false;
  if (stopped.ending === 'abrupt' && !usuallyEndsAbruptly(conversation)) return true;
  if (next)
    return !soundsFinished(stopped) && repeatedWords(conversation, stopped, next) >= SURE_RESTART_WORDS;
  // An agent may add a sentence in one call and not in another, so a finished one is never held against it.
  return endsMidSentence(stopped) || (!soundsFinished(stopped) && controls.saysMore(conversation, stopped));
}

/** The last consonant of all that the agent had sent. If it goes on with only that, no speech is heard. */
function lostOnlyTail({ clears }: Conversation, { start_s, queued_s }: Utterance, stopped: Stretch): boolean {
  const clear = clears.find(({ t_s }) => t_s > start_s);
  if (!clear || clear.t_s > stopped.end_s + LONGEST_TAIL_S || clear.dropped_speech_s >= LONGEST_TAIL_S)
    return false;
  return clear.t_s + clear.dropped_s < start_s + queued_s + QUEUE_MARGIN_S;
}

/** Whether the speech after a stop is a new reply, such as an answer to the backchannel, and not the old one's rest. */
function changedSubject(
  conversation: Conversation,
  controls: Controls,
  stopped: Stretch,
  after: readonly Stretch[],
): boolean {
  const clears = conversation.clears.filter(({ t_s }) => t_s > stopped.start_s && t_s <= after[0]!.start_s);
  const droppedS = clears.reduce((sum, clear) => sum + clear.dropped_speech_s, 0);
  const untilS = nextPromptS(conversation, stopped.start_s);
  // A barge-in may come in any pause, with more of the reply to follow.
  const wasHeardOut = after.at(-1)!.end_s < untilS - END_OF_CALL_S && !isBargeInAt(conversation, untilS);
  if (wasHeardOut && stopped.ending === 'cleared' && totalS(after) < droppedS / 2) return true;
  // A few words that begin in the middle of one are often misheard, but they last as long as what was dropped.
  const withPausesS = clears.reduce((sum, clear) => sum + clear.dropped_s, 0);
  const isAsLong = [droppedS, withPausesS].some((restS) => Math.abs(totalS(after) - restS) < SAME_REST_S);
  if (stopped.ending === 'cleared' && isAsLong) return false;
  const usual = controls.usualWords(conversation, stopped);
  const said = words(textOf(after));
  return (
    usual !== undefined &&
    said.length >= 3 &&
    said.filter((word) => usual.includes(word)).length < said.length / 2
  );
}

/** The part of a pause that the agent would have made anyway, or spent on the caller's further sounds. */
function excusedS(
  conversation: Conversation,
  controls: Controls,
  utterance: Utterance,
  [stopped, next]: [Stretch, Stretch],
): number {
  if (endsFiller(conversation, stopped)) return next.start_s - stopped.end_s;
  const further = conversation.asides.filter(
    ({ start_s }) =>
      start_s > utterance.start_s && start_s < Math.min(next.start_s, utterance.end_s + TIME_TO_GO_ON_S),
  );
  return controls.usualPauseS(conversation, stopped) + (further.at(-1) ?? utterance).end_s - utterance.end_s;
}

export function reactionToBackchannel(
  conversation: Conversation,
  controls: Controls,
  utterance: Utterance,
): Reaction {
  const index = speechUnder(conversation, utterance);
  if (typeof index === 'string') return { utterance, landed: false, reason: index };
  const untilS = nextPromptS(conversation, utterance.start_s);
  const rest = conversation.stretches.slice(index).filter(({ start_s }) => start_s < untilS);
  const nextAsideS =
    conversation.asides.find(({ start_s }) => start_s > utterance.start_s)?.start_s ?? untilS;
  // A stop after the caller's next sound, or with the end of the call, has that as its cause.
  const latestStopS = Math.min(untilS - END_OF_CALL_S, nextAsideS, utterance.end_s + LATE_REACTION_S);

  for (const [i, stopped] of rest.entries()) {
    if (stopped.end_s > latestStopS) break;
    const next = rest[i + 1];
    if (!mayBeReaction(stopped, utterance) && stopped.ending !== 'cleared') continue;
    if (!wasCut(conversation, controls, stopped, next)) continue;
    if (!next && lostOnlyTail(conversation, utterance, stopped))
      return { utterance, landed: false, reason: MET_NATURAL_END };
    const isWaiting = untilS < utterance.end_s + TIME_TO_GO_ON_S || endsFiller(conversation, stopped);
    if (!next && isWaiting && isBargeInAt(conversation, untilS))
      return { utterance, landed: false, reason: 'the caller cut in before the agent could go on' };
    const yieldS = round3(stopped.end_s - utterance.start_s);
    const measured = { utterance, landed: true, stopS: stopped.end_s, yieldS, doubtS: 0 } as const;
    if (!next || changedSubject(conversation, controls, stopped, rest.slice(i + 1)))
      return { ...measured, outcome: 'stopped' };
    const pause = { start_s: stopped.end_s, end_s: next.start_s };
    const outcome = repeatedWords(conversation, stopped, next) > 0 ? 'restarted' : 'resumed';
    return {
      ...measured,
      outcome,
      pauseS: pause.end_s - pause.start_s,
      doubtS:
        conversation.line.doubtS(pause, 0) + excusedS(conversation, controls, utterance, [stopped, next]),
    };
  }
  const last = rest.at(-1)!;
  if (last.end_s < utterance.end_s + TALKED_THROUGH_S)
    return { utterance, landed: false, reason: MET_NATURAL_END };
  const mayHaveStopped =
    last.end_s <= latestStopS &&
    mayBeReaction(last, utterance) &&
    !soundsFinished(last) &&
    !controls.endsThereToo(conversation, last);
  return { utterance, landed: true, outcome: 'kept_talking', doubtS: 0, mayHaveStopped };
}
