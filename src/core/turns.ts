import type { Sound } from './plan.ts';
import type { Span } from './spans.ts';

/** An agent turn as the caller counts it while the call runs. */
export interface AgentTurn {
  /** From 1, over everything that the agent says. */
  number: number;
  /** From 1, over its answers to script lines only. */
  replyNumber?: number;
  answersBargeIn: boolean;
  startS: number;
}

/** Something said while the agent speaks. */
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
  /** Asked in each frame in which the agent sounds and the caller does not. What it returns is said. */
  interject?(turn: AgentTurn, nowS: number): Interjection | undefined;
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
