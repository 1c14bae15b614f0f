import { z } from 'zod';
import { MARGIN_NAMES } from './margins.ts';
import { callIdSchema } from './plan.ts';
import { PROFILE_NAMES } from './profiles.ts';
import { TRANSPORT_NAMES } from './transports.ts';

/** What a hunt was asked, under the names of the library's options. */
const wishesSchema = z.object({
  /** From the project's root. Absent for a built-in scenario, and for one given as data. */
  path: z.string().optional(),
  scenario: callIdSchema,
  /** Absent where the scenario names it. */
  agent: z.string().optional(),
  transport: z.enum(TRANSPORT_NAMES).optional(),
  agentName: z.string().optional(),
  sampleRate: z.int().optional(),
  seed: z.int().optional(),
  trials: z.int().optional(),
  concurrency: z.int().optional(),
  profile: z.enum(PROFILE_NAMES).optional(),
  baseline: z.string().optional(),
  check: z.string().optional(),
  margins: z.array(z.enum(MARGIN_NAMES)).optional(),
  maxCalls: z.int().optional(),
  maxMinutes: z.number().optional(),
});

/** `key` is a hash of what the call was to do. */
const entrySchema = z.object({ scenario: callIdSchema, trial: z.int(), key: z.string() });
export type JournalEntry = z.infer<typeof entrySchema>;

/** hunt.json: all that it takes to resume a hunt. A call is entered before it is dialled. */
export const journalSchema = z.object({
  format: z.literal(1),
  wishes: wishesSchema,
  /** A hash of the undisturbed scenario. */
  key: z.string(),
  calls: z.array(entrySchema),
});
export type Journal = z.infer<typeof journalSchema>;
