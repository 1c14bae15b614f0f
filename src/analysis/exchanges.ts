import { probeAfterS } from '../core/limits.ts';
import { isRecorded } from '../core/plan.ts';
import type { Span } from '../core/spans.ts';
import { isClosing, isFiller, isProbe } from '../core/stock-phrases.ts';
import { round3, toSeconds } from '../core/time.ts';
import { answerKind } from '../core/turns.ts';
import { type Conversation, nextPromptS, type Utterance } from './conversation.ts';

/** Speech that starts this soon after the probe cannot be an answer to it. */
const FASTEST_ANSWER_S = 0.2;
const ROUNDING_S = 0.005;
/** The live caller's idea of where speech ended can be this far off. */
const LIVE_EDGE_S = 0.3;
/** A hole this long in a line is the end of it, as far as the agent can tell. */
const ENDING_HOLE_S = 0.4;

export interface Reply {
  prompt: Utterance;
  /** The caller's last sound or key. */
  fromS: number;
  latencyS: number;
  /** Jitter on the caller's last sound, already taken off the latency. */
  heldS: number;
  doubtS: number;
}

export interface DeadAir {
  prompt: Utterance;
  fromS: number;
  waitedS: number;
  after: 'slow' | 'woke_up' | 'gone';
  /** The filler that the silence followed, if the agent had begun to answer. */
  promise?: string;
}

export interface Exchanges {
  replies: Reply[];
  deadAir: DeadAir[];
  answeredCount: number;
  /** Whether the call ended while the caller was still waiting for an answer. */
  awaitingAnswer: boolean;
}

function afterDeadAir(conversation: Conversation, probeS: number): DeadAir['after'] {
  const probe = conversation.prompts.find((prompt) => prompt.start_s === probeS);
  const untilS = nextPromptS(conversation, probeS);
  const speech = conversation.stretches.find(({ start_s }) => start_s >= probeS && start_s < untilS);
  if (!probe || !speech) return 'gone';
  return speech.start_s < probe.end_s + FASTEST_ANSWER_S ? 'slow' : 'woke_up';
}

function needsAnswer({ dueLines, line, stretches }: Conversation, prompt: Utterance): boolean {
  const endsCall = prompt.line === dueLines.at(-1) && isClosing(prompt.text);
  const answeredEarly = stretches.some(({ start_s }) => start_s > prompt.start_s && start_s < prompt.end_s);
  return (
    !endsCall &&
    !line.mostlyLost(prompt.voiced) &&
    !(answeredEarly && line.longestHoleS(prompt) >= ENDING_HOLE_S)
  );
}

/** Keys that follow a line are a part of what it asks, so speech that is over before they are is no answer. */
function withKeys({ keys }: Conversation, prompt: Utterance): Span {
  const pressed = keys.findLast(({ line }) => line !== undefined && line === prompt.line);
  return { start_s: prompt.start_s, end_s: pressed?.end_s ?? prompt.end_s };
}

/** Other keys and asides need no answer, but an agent may wait for them to end. */
function quietFromS({ keys, asides }: Conversation, asked: Span, beforeS: number): number {
  const [pressed, aside] = [
    keys.findLast(({ t_s }) => t_s < beforeS),
    asides.findLast(({ end_s }) => end_s < beforeS),
  ];
  return Math.max(asked.end_s, pressed?.end_s ?? 0, aside?.end_s ?? 0);
}

/** Callback's caller waits its time before it probes. A person says "hello?" sooner, and has still had no answer. */
function deadAfterS({ plan, prompts }: Conversation, untilS: number): number {
  const { limits } = plan;
  const gaveUp = isRecorded(plan) && prompts.some(({ start_s, text }) => start_s === untilS && isProbe(text));
  return gaveUp ? Math.max(limits.response_latency_p95_s, limits.unanswered_wait_s) : probeAfterS(limits);
}

/** The silence after "let me check", if it lasted until the caller probed. */
function brokenPromise(conversation: Conversation, prompt: Utterance, untilS: number): DeadAir[] {
  const { prompts, stretches, plan } = conversation;
  const last = stretches.findLast(({ start_s }) => start_s < untilS)!;
  const waitedS = untilS - last.end_s;
  const wasProbed = prompts.some(
    ({ kind, text, start_s }) => start_s === untilS && (isRecorded(plan) ? isProbe(text) : kind === 'probe'),
  );
  if (!wasProbed || !isFiller(last.text) || waitedS < probeAfterS(plan.limits) - LIVE_EDGE_S) return [];
  return [
    { prompt, fromS: last.end_s, waitedS, after: afterDeadAir(conversation, untilS), promise: last.text },
  ];
}

/** Pairs each thing that the caller asked with the agent's answer, or with the silence that it met. */
export function findExchanges(conversation: Conversation): Exchanges {
  const { prompts, stretches, line } = conversation;
  const exchanges: Exchanges = {
    replies: [],
    deadAir: [],
    answeredCount: 0,
    awaitingAnswer: prompts.at(-1)?.finished === false,
  };
  for (const prompt of prompts.filter(({ kind, finished }) => kind !== 'probe' && finished)) {
    const untilS = nextPromptS(conversation, prompt.start_s);
    const asked = withKeys(conversation, prompt);
    const speech = stretches.find(
      (stretch) => stretch.start_s < untilS && answerKind(asked, stretch) !== 'none',
    );
    if (!speech) {
      const fromS = quietFromS(conversation, asked, untilS);
      const waitedS = untilS - fromS;
      if (!needsAnswer(conversation, prompt)) continue;
      if (waitedS >= deadAfterS(conversation, untilS) - ROUNDING_S)
        exchanges.deadAir.push({ prompt, fromS, waitedS, after: afterDeadAir(conversation, untilS) });
      else if (prompt === prompts.at(-1)) exchanges.awaitingAnswer = true;
      continue;
    }
    exchanges.answeredCount++;
    exchanges.deadAir.push(...brokenPromise(conversation, prompt, untilS));
    const fromS = quietFromS(conversation, asked, speech.start_s);
    if (answerKind({ ...asked, end_s: fromS }, speech) !== 'answer' || line.mostlyLost(prompt.voiced))
      continue;
    const heldS = line.heldS(fromS - toSeconds(1));
    const latencyS = round3(Math.max(0, speech.start_s - fromS - heldS));
    const doubtS = line.doubtS({ start_s: fromS, end_s: speech.start_s }, heldS) + (prompt.end_doubt_s ?? 0);
    exchanges.replies.push({ prompt, fromS, latencyS, heldS, doubtS });
  }
  return exchanges;
}
