import type { z } from 'zod';
import type { EventOf } from '../core/events.ts';
import type { ClipOf, ScriptLine, Sound } from '../core/plan.ts';
import type { Random } from '../core/random.ts';
import type { TurnChaos } from '../core/turns.ts';

export interface ChaosContext {
  id: string;
  /** This disturbance's own stream. */
  random: Random;
  clipOf: ClipOf;
  /** Mean power of the caller's speech, with full scale as 1. */
  speechPower: number;
  lineCount: number;
  /** What the agent played in a part of the last second. */
  agentAudio(fromSample: number, toSample: number): Int16Array;
}

export type LineEffect = Omit<EventOf<'line_effect'>, 'type' | 'chaos_id' | 'chaos_type'>;

/** What a disturbance does in one call. Every hook is optional; frame hooks are called once a frame, in order. */
export interface Behaviour extends Omit<TurnChaos, 'id' | 'type'> {
  /** These three change the caller's frame, in this order: the voice, the room around it, and the line. */
  shapeVoice?(frame: Float32Array, frameNumber: number): void;
  mixInto?(frame: Float32Array, frameNumber: number): void;
  carry?(frame: Float32Array): void;
  loses?(frameNumber: number): boolean;
  delayMs?(frameNumber: number): number;
  /** What it did to the line, asked once the call is over. */
  effect?(durationS: number): LineEffect;
}

export interface Disturbance<Params = unknown> {
  /** Its `describe` texts are the reference entry. */
  schema: z.ZodType<Params>;
  /** What must be rendered before dialling. */
  sounds?(params: Params): Sound[];
  start?(params: Params, context: ChaosContext): Behaviour;
  /** The words to say in place of a script line, if it is one to act on. */
  replace?(params: Params, lineNumber: number): Sound | undefined;
  /** A script line as it is to be spoken, if it is one to act on; or why it cannot be acted on. */
  reshape?(params: Params, lineNumber: number, line: ScriptLine): Sound | string | undefined;
  /** Whether it speaks stock English words unless it is given a `say`. */
  hasStockWords?: boolean;
}

export function defineDisturbance<Params>(disturbance: Disturbance<Params>): Disturbance<Params> {
  return disturbance;
}
