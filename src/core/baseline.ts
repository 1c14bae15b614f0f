import { z } from 'zod';
import { estimateSchema } from './results.ts';
import { CARRIER_NAMES } from './transports.ts';

/** One call's values of each measure. */
const valuesSchema = z.record(z.string(), z.array(z.number()));
export type Values = z.infer<typeof valuesSchema>;

/** What a later run is compared with. It names no agent, so that it can be committed and used anywhere. */
export const baselineSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  run_id: z.string(),
  callback_version: z.string(),
  scenarios: z.array(
    z.object({ id: z.string(), transport: z.enum(CARRIER_NAMES), calls: z.array(valuesSchema) }),
  ),
  /** Each with the scenario that it was measured on. */
  margins: z.array(estimateSchema.extend({ scenario: z.string() })).optional(),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** A baseline as one run uses it. The run folder keeps this, so that its verdicts need nothing else. */
export const yardstickSchema = baselineSchema.extend({ min_effect: z.record(z.string(), z.number()) });
export type Yardstick = z.infer<typeof yardstickSchema>;
