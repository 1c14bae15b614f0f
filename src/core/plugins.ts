import type { CallResult } from './results.ts';

/** What a transport tells Callback of the agent. */
export interface AgentEvents {
  /** 16 kHz mono, in pieces of any size. It is played after all that came before it. */
  audio(samples: Int16Array): void;
  /** Drops the audio that has not played yet, as an agent does when it is interrupted. */
  clear(): void;
  /** The agent has ended the call. */
  hangUp(): void;
  /** The connection broke, which makes the call `not_run`. */
  fail(error: unknown): void;
}

/** One open call. */
export interface CustomLine {
  /** Takes each 20 ms of the caller's side, at 16 kHz mono. It must not block. */
  send(frame: Int16Array): void;
  press?(key: string): void;
  close(): void | Promise<void>;
}

/** A way to reach an agent that Callback does not have. */
export interface CustomTransport {
  /** What the results call the agent. */
  name: string;
  dial(agent: AgentEvents, call: { id: string; runId: string }): CustomLine | Promise<CustomLine>;
}

/**
 * Called once for each call, with a seeded stream of its own. What it returns changes each 20 ms of the caller's
 * side in place. Full scale is 1.
 */
export type CustomDisturbance = (call: { random(): number }) => (frame: Float32Array, atS: number) => void;

export interface CustomFinding {
  message: string;
  at_s: number;
  end_s?: number;
  /** By default `fail`. */
  verdict?: 'fail' | 'review' | 'note';
}

export type HeardCall = Pick<
  CallResult,
  'id' | 'scenario' | 'trial' | 'duration_s' | 'speech' | 'replies' | 'disturbances'
>;

/** It may be asked about one call more than once, and must give the same answer. */
export type CustomCheck = (call: HeardCall) => CustomFinding[];

export interface Plugins {
  /** By name. Each acts on every call. */
  disturbances?: Record<string, CustomDisturbance>;
  /** By name. Each judges every call, after Callback's own. */
  checks?: Record<string, CustomCheck>;
}
