import { z } from 'zod';
import type { CallEvent } from './events.ts';
import type { EndState } from './expectations.ts';
import type { Opinion } from './opinion.ts';
import type { Plan } from './plan.ts';
import { spanSchema } from './spans.ts';

/** Agent speech up to a stop or a cut. */
const stretchSchema = spanSchema.extend({
  text: z.string(),
  /** Its text is empty because no recogniser has had it yet. */
  untranscribed: z.literal(true).optional(),
  /** `cleared`: audible speech was dropped unplayed. `abrupt`: it ends at speaking level. `faded`: it dies away. */
  ending: z.enum(['cleared', 'abrupt', 'unclear', 'faded']),
});
export type Stretch = z.infer<typeof stretchSchema>;

/** How the agent's voice sounds, and the damage in it. */
const qualitySchema = z.object({
  voice_db: z.number(),
  /** Its median pitch, if it had enough of any. */
  pitch_hz: z.number().nullable(),
  /** Silences that begin and end in the middle of a sound. */
  holes: z.array(spanSchema),
  clicks_s: z.array(z.number()),
  /** The share of its speech's samples that are at full scale, and the first of them. */
  clipped_share: z.number(),
  clipped_at_s: z.number().nullable(),
});
export type Quality = z.infer<typeof qualitySchema>;

/** What came of looking for a fact or a phrase. The span is the clip to listen to. */
const readingSchema = spanSchema.extend({
  list: z.enum(['facts', 'must_say', 'must_not', 'wait_for']),
  /** Its place in that list; for `wait_for`, its line. */
  index: z.int(),
  outcome: z.enum(['said', 'corrected', 'wrong', 'cut_off', 'missing', 'unsure']),
  wanted: z.string(),
  /** What was said in its place: for `corrected` at first, and for `unsure` perhaps. */
  heard: z.string().optional(),
  /** How much likelier the second look found the wanted words than the best others, as a natural logarithm. */
  margin: z.number().optional(),
});
export type Reading = z.infer<typeof readingSchema>;

/** What the agent's channel holds. It is worked out from call.wav and kept beside it. */
export const heardSchema = z.object({
  format: z.literal(1),
  /** Speech without its pauses. */
  sounds: z.array(spanSchema),
  stretches: z.array(stretchSchema),
  /** Whether the channel had any sound at all, speech or not. */
  audible: z.boolean(),
  quality: qualitySchema.optional(),
  readings: z.array(readingSchema).optional(),
});
export type Heard = z.infer<typeof heardSchema>;

export function lacksWords({ stretches }: { stretches: Pick<Stretch, 'untranscribed'>[] }): boolean {
  return stretches.some(({ untranscribed }) => untranscribed);
}

/** All that a verdict depends on. */
export interface CallRecord {
  plan: Plan;
  events: CallEvent[];
  heard: Heard;
  state?: EndState;
  opinion?: Opinion;
}
