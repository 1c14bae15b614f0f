import { z } from 'zod';
import { criterionSchema } from './opinion.ts';

export const FACT_KINDS = ['code', 'count', 'time', 'date', 'money', 'phone', 'name', 'text'] as const;
export type FactKindName = (typeof FACT_KINDS)[number];

/** A path that can hold neither another host nor a key. */
export const PLAIN_PATH = /^(\/[A-Za-z_.-]{1,30}\d?){0,6}\/?$/;

/** Something that the agent must say. It has a `value`, or takes one from a `state` field after the call. */
const factSchema = z.object({
  kind: z.enum(FACT_KINDS),
  value: z.string().optional(),
  state: z.string().optional(),
  of: z.string().optional(),
  label: z.string().optional(),
});
export type Fact = z.infer<typeof factSchema>;

/** Without `says` it is a rule in plain language, which only a person or a language model could judge. */
const wordingSchema = z.object({ says: z.string().optional(), why: z.string().optional() });
export type Wording = z.infer<typeof wordingSchema>;

const conditionSchema = z.object({
  /** A path with dots. */
  field: z.string(),
  equals: z.unknown().optional(),
  between: z.tuple([z.string(), z.string()]).optional(),
  one_of: z.array(z.string()).optional(),
  pattern: z.string().optional(),
  count: z.int().optional(),
  absent: z.boolean().optional(),
});
export type Condition = z.infer<typeof conditionSchema>;

/** What a call is held to, besides its limits. */
export const expectationsSchema = z
  .object({
    facts: z.array(factSchema).default([]),
    must_say: z.array(wordingSchema).default([]),
    must_not: z.array(wordingSchema).default([]),
    criteria: z.array(criterionSchema).default([]),
    state: z
      .object({
        /** Kept only if it is a path on the agent's own host, as anything else could hold a secret or do harm. */
        webhook_path: z.string().regex(PLAIN_PATH).optional(),
        match: z.array(conditionSchema),
        timeout_s: z.number(),
      })
      .optional(),
  })
  .prefault({});
export type Expectations = z.infer<typeof expectationsSchema>;

/** The last answer of the user's webhook or command, or why there was none. */
export const endStateSchema = z.object({
  format: z.literal(1),
  value: z.unknown().optional(),
  problem: z.string().optional(),
});
export type EndState = z.infer<typeof endStateSchema>;
