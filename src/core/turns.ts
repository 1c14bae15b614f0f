import type { Branch, Sound } from './plan.ts';
import type { Span } from './spans.ts';

/** An agent turn as the caller counts it while the call runs. */
export interface AgentTurn {
  /** From 1, over everything that the agent says. */
  number: number;
  /** From 1, over its answers to script lines only. */
  replyNumber?: number;
  isGreeting: boolean;
  answersBargeIn: boolean;
  startS: number;
}

/** A part of a call in which the caller is not saying a line, and could make some other sound. */
export type Moment =
  | { anchor: 'connect'; startS: 0 }
  | { anchor: 'agent_turn'; startS: number; turn: AgentTurn }
  | { anchor: 'thinking_gap' | 'before_line'; startS: number; line: number }
  /** These begin `intoS` after the first sound of a reply. The greeting is reply 0. */
  | { anchor: 'agent_pause' | 'agent_resume'; startS: number; reply: number; intoS: number };

/** Sounds of the caller's that ask for no answer, by their kind. */
export const ASIDES: readonly string[] = ['backchannel', 'cough', 'side_talk'];

/** A sound that is not in the script. */
export interface Interjection {
  sound: Sound;
  atS: number;
  /** Whether the agent should stop and answer it. */
  takesFloor: boolean;
}

/** Keypad keys, and the ways in which they travel. */
export interface Keys {
  digits: string;
  events: boolean;
  tones: boolean;
}

/** The ways in which a disturbance steers the caller. */
export interface TurnChaos {
  id: string;
  type: string;
  /** Asked in each frame of a moment while the caller is quiet. What it returns is said. */
  interject?(moment: Moment, nowS: number): Interjection | undefined;
  /** Whether it has a sound still to make in this moment, which the next line must wait for. */
  isPending?(moment: Moment): boolean;
  /** Told when a script line begins, and when it will end. */
  onLine?(line: number, speech: Span): void;
  /** Whether the line carries nothing, so that speaking now would be of no use. */
  isDown?(nowS: number): boolean;
  /** Seconds of silence before this script line, counted from 1. */
  silenceBefore?(line: number): number;
  keysAfter?(line: number): Keys | undefined;
  /** Asked in every frame. */
  keysAt?(nowS: number): Keys | undefined;
}

/** An answer may begin this long before the caller's last sound. */
export const ANSWER_LEAD_S = 0.3;
const RAN_ON_S = 0.5;

/**
 * Whether agent speech answers the caller. `ran_on` began over the caller and went on after, so it may
 * hold an answer but has no start to time. The live caller and the checks must agree on this.
 */
export function answerKind(prompt: Span, speech: Span): 'answer' | 'ran_on' | 'none' {
  const earliestS = Math.max(prompt.start_s, prompt.end_s - ANSWER_LEAD_S);
  if (speech.start_s >= earliestS && speech.end_s > prompt.end_s) return 'answer';
  return speech.end_s > prompt.end_s + RAN_ON_S ? 'ran_on' : 'none';
}

/** An agent that stops for a sound does so within this time of the sound's end. */
export const REACTION_WINDOW_S = 1;

/** Whether a branch, once it is decided, leaves a line out. */
export function leavesOut(
  { first_line, else_line, end_line }: Branch,
  heard: boolean,
  line: number,
): boolean {
  return heard ? line >= else_line && line < end_line : line >= first_line && line < else_line;
}
