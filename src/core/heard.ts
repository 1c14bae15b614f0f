import { z } from 'zod';
import type { CallEvent } from './events.ts';
import type { Plan } from './plan.ts';
import { spanSchema } from './spans.ts';

/** Agent speech up to a stop or a cut. */
const stretchSchema = spanSchema.extend({
  text: z.string(),
  /** `cleared`: audible speech was dropped unplayed. `abrupt`: it ends at speaking level. `faded`: it dies away. */
  ending: z.enum(['cleared', 'abrupt', 'unclear', 'faded']),
});
export type Stretch = z.infer<typeof stretchSchema>;

/** What the agent's channel holds. It is worked out from call.wav and kept beside it. */
export const heardSchema = z.object({
  format: z.literal(1),
  /** Speech without its pauses. */
  sounds: z.array(spanSchema),
  stretches: z.array(stretchSchema),
  /** Whether the channel had any sound at all, speech or not. */
  audible: z.boolean(),
});
export type Heard = z.infer<typeof heardSchema>;

/** All that a verdict depends on. */
export interface CallRecord {
  plan: Plan;
  events: CallEvent[];
  heard: Heard;
}
