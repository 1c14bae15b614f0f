import { z } from 'zod';
import { number } from './fields.ts';
import { DEFAULT_PROFILE, PROFILES } from './profiles.ts';

const seconds = () => number(z.number().positive().max(600));
const count = () => number(z.int().min(0));
const share = () => number(z.number().min(0).max(1));

const defaults = PROFILES[DEFAULT_PROFILE];

/** As a scenario writes them. A profile fills in the first two. */
export const thresholdsSchema = z.strictObject({
  response_latency_p95_s: seconds()
    .optional()
    .describe(`Limit on reply latency at p95. By default the profile's: ${defaults.response_latency_p95_s}.`),
  time_to_yield_p95_s: seconds()
    .optional()
    .describe(
      `Limit on the time to stop for a barge-in, at p95. By default the profile's: ${defaults.time_to_yield_p95_s}.`,
    ),
  talk_over_ratio: share().default(0.05).describe("Limit on the share of the caller's speech overlapped."),
  talk_over_grace_s: seconds()
    .optional()
    .describe('Overlap allowed after a cut-in before it is talk-over. Defaults to the yield limit.'),
  false_yields: count().default(0).describe('Stops for a backchannel allowed in one call.'),
  unanswered_turns: count().default(0).describe('Turns met with dead air allowed in one call.'),
  unanswered_wait_s: seconds()
    .default(1.5)
    .describe('The least wait before a turn can count as unanswered. The caller always waits 6 s or more.'),
  silence_reprompt_s: seconds().default(8).describe('Limit on the time to check in on a silent caller.'),
  chaos_drift_s: seconds()
    .default(0.1)
    .describe("How far a disturbance's offset may move in a replay that is still identical."),
  cut_offs: count().default(0).describe("Replies begun in a pause of the caller's, allowed in one call."),
  spurious_replies: count().default(0).describe('Reactions to noise or to its own echo allowed in one call.'),
  repeats: count().default(0).describe('Repeated or stale sentences allowed in one call.'),
  audio_gaps: count().default(2).describe('Gaps of 60 ms or more inside its words allowed in one call.'),
  latency_creep_s: seconds().default(0.5).describe('The rise in latency over a call that counts as creep.'),
  task_success_rate: share().default(0.8).describe('The least share of calls whose end state must match.'),
  entity_fidelity: share().default(1).describe('The least share of facts that must be said right.'),
  policy_violations: count().default(0).describe('Forbidden phrases allowed in one call.'),
});

export const limitsSchema = thresholdsSchema.extend({
  response_latency_p95_s: seconds().default(defaults.response_latency_p95_s),
  time_to_yield_p95_s: seconds().default(defaults.time_to_yield_p95_s),
});

export type Thresholds = z.infer<typeof thresholdsSchema>;
export type Limits = z.infer<typeof limitsSchema>;

const PROBE_AFTER_S = 6;

/** How long the caller waits for a reply. A reply that is within its limit is never dead air. */
export function probeAfterS(limits: Limits): number {
  return Math.max(PROBE_AFTER_S, limits.unanswered_wait_s, limits.response_latency_p95_s + 0.5);
}
