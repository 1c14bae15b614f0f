import { type EventOf, eventsOf } from '../core/events.ts';
import type { EndState } from '../core/expectations.ts';
import type { CallRecord, Quality, Reading, Stretch } from '../core/heard.ts';
import type { Opinion } from '../core/opinion.ts';
import type { Plan } from '../core/plan.ts';
import { clipSpans, type Span } from '../core/spans.ts';
import { TRANSPORTS } from '../core/transports.ts';
import { ASIDES, leavesOut } from '../core/turns.ts';
import { LineConditions } from './line-conditions.ts';

export type Utterance = Omit<EventOf<'caller_speech'>, 'type' | 't_s'> & Span & { finished: boolean };

/** Who said what and when in one call, before any judgement. */
export interface Conversation {
  plan: Plan;
  ended: EventOf<'ended'>;
  durationS: number;
  caller: Utterance[];
  /** The caller's utterances that ask for an answer: all but the asides. */
  prompts: Utterance[];
  asides: Utterance[];
  /** The script's lines that no branch left out, and that were sure to be said if the call had gone on. */
  dueLines: number[];
  silences: EventOf<'caller_silence'>[];
  thinking: EventOf<'caller_thinking'>[];
  keys: EventOf<'caller_keys'>[];
  effects: EventOf<'line_effect'>[];
  clears: EventOf<'clear'>[];
  /** Whether the agent told its state, as one on a framework does. */
  toldState: boolean;
  sounds: Span[];
  stretches: Stretch[];
  quality: Quality | undefined;
  readings: Reading[];
  state: EndState | undefined;
  opinion: Opinion | undefined;
  line: LineConditions;
}

/** A branch that was never reached counts as one whose words were not heard. */
function dueLinesOf({ plan, events }: CallRecord): number[] {
  const chosen = new Map(eventsOf(events, 'caller_chose').map(({ branch, heard }) => [branch, heard]));
  return plan.script
    .map((_, index) => index + 1)
    .filter(
      (line) => !plan.branches.some((branch, index) => leavesOut(branch, chosen.get(index) ?? false, line)),
    );
}

export function readConversation(record: CallRecord): Conversation {
  const { plan, events, heard, state, opinion } = record;
  const ended = eventsOf(events, 'ended')[0]!;
  const call = { start_s: 0, end_s: ended.t_s };
  const caller = eventsOf(events, 'caller_speech').map(({ type, t_s, ...speech }) => ({
    ...speech,
    start_s: t_s,
    end_s: Math.min(speech.end_s, call.end_s),
    voiced: clipSpans(speech.voiced, call),
    finished: speech.end_s <= call.end_s,
  }));
  return {
    plan,
    ended,
    durationS: ended.t_s,
    caller,
    prompts: caller.filter(({ kind }) => !ASIDES.includes(kind)),
    asides: caller.filter(({ kind }) => ASIDES.includes(kind)),
    dueLines: dueLinesOf(record),
    silences: eventsOf(events, 'caller_silence'),
    thinking: eventsOf(events, 'caller_thinking'),
    keys: eventsOf(events, 'caller_keys'),
    effects: eventsOf(events, 'line_effect'),
    clears: eventsOf(events, 'clear'),
    toldState: events.some(({ type }) => type === 'agent_state'),
    sounds: heard.sounds,
    stretches: heard.stretches,
    quality: heard.quality,
    readings: heard.readings ?? [],
    state,
    opinion,
    line: new LineConditions(events, TRANSPORTS[plan.transport.name].jitterMemoryS),
  };
}

/** When the caller next asks for something after `afterS`, or else the end of the call. */
export function nextPromptS({ prompts, durationS }: Conversation, afterS: number): number {
  return prompts.find((prompt) => prompt.start_s > afterS)?.start_s ?? durationS;
}

/** What the agent has said since the caller's last prompt before `stretch`, up to and with it. */
export function turnUpTo({ prompts, stretches }: Conversation, stretch: Stretch): Stretch[] {
  const fromS = prompts.findLast((prompt) => prompt.start_s <= stretch.start_s)?.start_s ?? 0;
  return stretches.filter(({ start_s }) => start_s >= fromS && start_s <= stretch.start_s);
}

export function textOf(stretches: readonly Stretch[]): string {
  return stretches.map(({ text }) => text).join(' ');
}
