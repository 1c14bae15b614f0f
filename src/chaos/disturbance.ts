import type { z } from 'zod';
import type { EventOf } from '../core/events.ts';
import type { ClipOf, Sound } from '../core/plan.ts';
import type { Random } from '../core/random.ts';
import type { TurnChaos } from '../core/turns.ts';

export interface ChaosContext {
  id: string;
  /** This disturbance's own stream. */
  random: Random;
  clipOf: ClipOf;
  /** Mean power of the caller's speech, with full scale as 1. */
  speechPower: number;
}

export type LineEffect = Omit<EventOf<'line_effect'>, 'type' | 'chaos_id' | 'chaos_type'>;

/** What a disturbance does in one call. Every hook is optional; frame hooks are called once a frame, in order. */
export interface Behaviour extends Omit<TurnChaos, 'id' | 'type'> {
  /** Adds sound to the caller's frame. */
  mixInto?(frame: Float32Array): void;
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
  start(params: Params, context: ChaosContext): Behaviour;
}

export function defineDisturbance<Params>(disturbance: Disturbance<Params>): Disturbance<Params> {
  return disturbance;
}
