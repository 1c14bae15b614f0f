import { z } from 'zod';
import { expectationsSchema } from './expectations.ts';
import { languageCode } from './languages.ts';
import { limitsSchema } from './limits.ts';
import { personaNotes, personaSchema } from './persona.ts';
import { PROFILED_LIMITS } from './profiles.ts';
import type { Span } from './spans.ts';
import { CARRIER_NAMES } from './transports.ts';

/** Something that the caller's side plays: words, a user's WAV (with its words), or a built-in noise. */
const soundSchema = z.object({
  say: z.string().optional(),
  audio: z.string().optional(),
  text: z.string().optional(),
  bed: z.string().optional(),
  wordless: z.string().optional(),
  /** Keys of the keypad. */
  press: z.string().optional(),
  /** These two are in place of the caller's own. */
  voice: z.string().optional(),
  rate: z.number().optional(),
  gain_db: z.number().optional(),
  /** It is cut off after this long. */
  length_s: z.number().optional(),
  /** Silences inside `say`, each before the character with that index. */
  pauses: z.array(z.object({ at: z.int(), duration_s: z.number() })).optional(),
});
export type Sound = z.infer<typeof soundSchema>;

export function soundKey({
  say,
  audio,
  bed,
  wordless,
  press,
  voice,
  rate,
  gain_db,
  length_s,
  pauses,
}: Sound): string {
  const [kind, name] = Object.entries({ bed, audio, wordless, press, say }).find(
    ([, value]) => value !== undefined,
  )!;
  const manner = JSON.stringify({ voice, rate, gain_db, length_s, pauses });
  return `${kind}:${name}${manner === '{}' ? '' : manner}`;
}

export function soundText({ say, audio, text, wordless, press }: Sound): string {
  return say ?? text ?? `[${audio ?? wordless ?? `keypad ${press}`}]`;
}

/** The caller holds back until the agent has said this. */
const waitSchema = z.object({ says: z.string(), timeout_s: z.number() });
export type Wait = z.infer<typeof waitSchema>;

const lineSchema = soundSchema.extend({
  ...personaNotes,
  wait_for: waitSchema.optional(),
  /** The disturbances that changed it. One that gave it other words comes first. */
  changed_by: z.array(z.object({ id: z.string(), type: z.string(), replaces: z.boolean() })).optional(),
});
export type ScriptLine = z.infer<typeof lineSchema>;

/** Lines from `first_line` are said only if the agent said `says`, and those from `else_line` only if not. */
const branchSchema = z.object({
  wait_for: waitSchema.optional(),
  says: z.string(),
  first_line: z.int(),
  else_line: z.int(),
  /** The first line that is in neither part. */
  end_line: z.int(),
});
export type Branch = z.infer<typeof branchSchema>;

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

export const RECOGNIZER_NAMES = ['moonshine', 'whisper'] as const;
export type RecognizerName = (typeof RECOGNIZER_NAMES)[number];

export const SCENARIO_ID = /^[A-Za-z0-9][A-Za-z0-9._-]*$/;
export const callIdSchema = z.string().regex(SCENARIO_ID);

const plannedEventSchema = z.object({
  id: z.string(),
  type: z.string(),
  params: z.record(z.string(), z.unknown()),
});
export type PlannedEvent = z.infer<typeof plannedEventSchema>;

/** How a call was carried. Runs that do not say were all over raw PCM. */
export const carriageSchema = z
  .object({
    name: z.enum(CARRIER_NAMES),
    /** What it adds to each time, there and back. It is never subtracted. */
    delay_s: z.number(),
    /** When that was measured, or `null` if it is only the usual figure. */
    calibrated_at: z.string().nullable(),
  })
  .default({ name: 'websocket', delay_s: 0, calibrated_at: null });
export type Carriage = z.infer<typeof carriageSchema>;

/** Everything that decides what the caller does in one call. With its clips, it replays the call. */
export const planSchema = z.object({
  format: z.literal(1),
  id: callIdSchema,
  scenario: z.string(),
  trial: z.int(),
  seed: z.int(),
  /** The target's name, or its URL without credentials. */
  agent: z.string(),
  transport: carriageSchema,
  /** The LiveKit worker that was dispatched by name. */
  agent_name: z.string().optional(),
  sample_rate: z.int(),
  language: z.string().transform((written) => languageCode(written) ?? written),
  max_duration_s: z.number(),
  same_turn_pause_s: z.number(),
  turn_wait_s: z.number(),
  speaks_first: z.boolean(),
  /** By default Moonshine for English, and Whisper for other languages. */
  recognizer: z.enum(RECOGNIZER_NAMES).optional(),
  /** With an empty script, it improvises. Once the call is over, the script is what it said. */
  persona: personaSchema.optional(),
  script: z.array(lineSchema),
  /** The outer of two that begin at one line comes first. */
  branches: z.array(branchSchema).default([]),
  probe: soundSchema,
  chaos: z.array(plannedEventSchema),
  /** The SHA-256 of each sound's clip, by sound key. */
  clips: z.record(z.string(), z.string().regex(/^[0-9a-f]{64}$/)),
  expect: expectationsSchema,
  limits: limitsSchema,
  /** The limits that came from a profile, and that another profile would therefore change. */
  profiled_limits: z.array(z.enum(PROFILED_LIMITS)).default([]),
});
export type Plan = z.infer<typeof planSchema>;

/** Whether a call was read from a user's recording, and not placed by Callback. */
export function isRecorded({ transport }: { transport: Pick<Carriage, 'name'> }): boolean {
  return transport.name === 'recording';
}

/** Whether a call was typed, with no audio. */
export function isText({ transport }: { transport: Pick<Carriage, 'name'> }): boolean {
  return transport.name === 'text';
}

export function improvises({ persona, script }: Pick<Plan, 'persona' | 'script'>): boolean {
  return persona !== undefined && script.length === 0;
}

export function listensForWords(plan: Pick<Plan, 'persona' | 'script' | 'branches'>): boolean {
  return improvises(plan) || plan.branches.length > 0 || plan.script.some(({ wait_for }) => wait_for);
}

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
