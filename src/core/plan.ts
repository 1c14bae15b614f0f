import { z } from 'zod';
import { limitsSchema } from './limits.ts';
import type { Span } from './spans.ts';

/** Something that the caller's side plays: words, a user's WAV (with its words), or a built-in noise bed. */
const soundSchema = z.object({
  say: z.string().optional(),
  audio: z.string().optional(),
  text: z.string().optional(),
  bed: z.string().optional(),
});
export type Sound = z.infer<typeof soundSchema>;

export function soundKey({ say, audio, bed }: Sound): string {
  if (bed !== undefined) return `bed:${bed}`;
  return audio !== undefined ? `audio:${audio}` : `say:${say}`;
}

export function soundText({ say, audio, text }: Sound): string {
  return say ?? text ?? `[${audio}]`;
}

/** A sound, rendered. Speech is trimmed, so a clip's first and last samples are its edges. */
export interface Clip {
  sha256: string;
  samples: Int16Array;
  /** Where the clip has sound, without its longer pauses. */
  voiced: Span[];
  /** Mean power while there is sound, with full scale as 1. */
  power: number;
}

export type ClipOf = (sound: Sound) => Clip;

export const SCENARIO_ID = /^[A-Za-z0-9][A-Za-z0-9._-]*$/;
export const callIdSchema = z.string().regex(SCENARIO_ID);

const plannedEventSchema = z.object({
  id: z.string(),
  type: z.string(),
  params: z.record(z.string(), z.unknown()),
});
export type PlannedEvent = z.infer<typeof plannedEventSchema>;

/** Everything that decides what the caller does in one call. With its clips, it replays the call. */
export const planSchema = z.object({
  format: z.literal(1),
  id: callIdSchema,
  scenario: z.string(),
  trial: z.int(),
  seed: z.int(),
  /** The target's name, or its URL without credentials. */
  agent: z.string(),
  sample_rate: z.int(),
  language: z.string(),
  max_duration_s: z.number(),
  same_turn_pause_s: z.number(),
  turn_wait_s: z.number(),
  speaks_first: z.boolean(),
  script: z.array(soundSchema),
  probe: soundSchema,
  chaos: z.array(plannedEventSchema),
  /** The SHA-256 of each sound's clip, by sound key. */
  clips: z.record(z.string(), z.string().regex(/^[0-9a-f]{64}$/)),
  limits: limitsSchema,
});
export type Plan = z.infer<typeof planSchema>;

export function callId(scenario: string, trial: number): string {
  return `${scenario}--t${trial}`;
}

/** The extra, undisturbed calls that a scenario may get. They are evidence, and have no verdict of their own. */
export function controlIds(scenario: string): string[] {
  return [1, 2, 3].map((number) => `${scenario}--control${number}`);
}

export function isControl(callId: string): boolean {
  return /--control\d$/.test(callId);
}
