import type { Stretch } from '../core/heard.ts';
import { round3 } from '../core/time.ts';
import { ANSWER_LEAD_S, answerKind } from '../core/turns.ts';
import type { Controls } from './controls.ts';
import { type Conversation, nextPromptS, type Utterance } from './conversation.ts';
import { repeatedWords, soundsCut, soundsFinished } from './cut-evidence.ts';
import { MET_NATURAL_END, type Reaction, speechUnder } from './reaction.ts';

/** Speech that had all arrived before the caller spoke was not ended by the caller. This allows for rounding. */
const QUEUE_MARGIN_S = 0.005;

/** Whether the gap after a stretch is only a part of the reply that the agent is still giving. */
function talksOn(conversation: Conversation, controls: Controls, bargeIn: Utterance, index: number): boolean {
  const [stretch, next] = [conversation.stretches[index]!, conversation.stretches[index + 1]];
  if (!next || next.start_s >= nextPromptS(conversation, bargeIn.start_s)) return false;
  if (next.start_s - stretch.end_s < conversation.plan.same_turn_pause_s) return next.start_s < bargeIn.end_s;
  if (stretch.ending === 'faded' && answerKind(bargeIn, next) === 'ran_on') return true;
  return !soundsCut(stretch) && controls.pausesThereToo(conversation, stretch);
}

function endedByItself(
  conversation: Conversation,
  controls: Controls,
  bargeIn: Utterance,
  stopped: Stretch,
): boolean {
  if (stopped.ending === 'cleared' || controls.saysMore(conversation, stopped)) return false;
  if (controls.endsThereToo(conversation, stopped)) return true;
  const hadArrived = stopped.end_s < bargeIn.start_s + bargeIn.queued_s + QUEUE_MARGIN_S;
  return hadArrived || soundsFinished(stopped);
}

export function reactionToBargeIn(
  conversation: Conversation,
  controls: Controls,
  utterance: Utterance,
): Reaction {
  const { stretches, plan, line, durationS } = conversation;
  let index = speechUnder(conversation, utterance);
  if (typeof index === 'string') return { utterance, landed: false, reason: index };
  while (talksOn(conversation, controls, utterance, index)) index++;
  const [stopped, next] = [stretches[index]!, stretches[index + 1]];

  const heldS = line.heldS(utterance.start_s);
  const yieldS = round3(Math.max(0, stopped.end_s - utterance.start_s - heldS));
  const natural = endedByItself(conversation, controls, utterance, stopped);
  const inTime = yieldS <= plan.limits.time_to_yield_p95_s;
  if (inTime && durationS - stopped.end_s < plan.same_turn_pause_s) {
    return { utterance, landed: false, reason: 'the call ended before the agent could react' };
  }
  if (inTime && natural) return { utterance, landed: false, reason: MET_NATURAL_END };

  const overlap = { start_s: utterance.start_s, end_s: Math.min(stopped.end_s, utterance.end_s) };
  const doubtS = line.doubtS({ ...overlap, end_s: stopped.end_s }, heldS) + line.lostS(overlap);
  const measured = { utterance, landed: true, stopS: stopped.end_s, yieldS, doubtS } as const;
  const ranOn = answerKind(utterance, stopped) === 'ran_on' && stopped.ending !== 'cleared';
  if (!inTime && (natural || ranOn)) return { ...measured, outcome: 'kept_talking' };
  if (!next || next.start_s >= utterance.end_s - ANSWER_LEAD_S) return { ...measured, outcome: 'yielded' };
  const outcome = repeatedWords(conversation, stopped, next) > 0 ? 'restarted' : 'resumed';
  return { ...measured, outcome, pauseS: next.start_s - stopped.end_s };
}
