import { z } from 'zod';
import { MARGIN_NAMES } from './margins.ts';
import { scoredCriterionSchema } from './opinion.ts';
import { callIdSchema, carriageSchema } from './plan.ts';
import { spanSchema } from './spans.ts';

export const RESULTS_FORMAT = 1;

const verdictSchema = z.enum(['pass', 'review', 'not_run', 'fail']);
export type Verdict = z.infer<typeof verdictSchema>;

/** The worst of some verdicts. Hard evidence outranks a call that did not run. */
export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  return verdictSchema.options.findLast((verdict) => verdicts.includes(verdict)) ?? 'not_run';
}

export const EXIT_CODES = { pass: 0, review: 0, fail: 1, not_run: 2 } as const;

const findingSchema = z.object({
  check: z.string(),
  verdict: z.enum(['fail', 'review', 'note']),
  call: z.string(),
  at_s: z.number(),
  end_s: z.number(),
  message: z.string(),
  /** What most often lies behind such a finding. */
  usual_cause: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** `null` where nothing was measured. */
const metricsSchema = z.record(z.string(), z.number().nullable());
export type Metrics = z.infer<typeof metricsSchema>;

const outcomeSchema = z.enum(['yielded', 'kept_talking', 'resumed', 'restarted', 'stopped']);
export type Outcome = z.infer<typeof outcomeSchema>;

const disturbanceSchema = z.object({
  id: z.string(),
  type: z.string(),
  /** `null` for one that never began. */
  at_s: z.number().nullable(),
  end_s: z.number().nullable(),
  landed: z.boolean(),
  outcome: outcomeSchema.nullable(),
  yield_s: z.number().nullable(),
  /** Why it did not land. */
  reason: z.string().optional(),
});
export type DisturbanceResult = z.infer<typeof disturbanceSchema>;

const callSchema = z.object({
  id: callIdSchema,
  scenario: z.string(),
  trial: z.int(),
  seed: z.int(),
  agent: z.string(),
  transport: carriageSchema,
  verdict: verdictSchema,
  /** Why the call is `not_run`. */
  reason: z.string().optional(),
  duration_s: z.number(),
  /** `null` for a call that never connected, and for one in text. */
  recording: z.string().nullable(),
  speech: z.object({
    caller: z.array(spanSchema.extend({ kind: z.string(), text: z.string() })),
    agent: z.array(spanSchema.extend({ text: z.string(), untranscribed: z.literal(true).optional() })),
  }),
  replies: z.array(z.object({ at_s: z.number(), latency_s: z.number(), held_s: z.number() })),
  disturbances: z.array(disturbanceSchema),
  metrics: metricsSchema,
  findings: z.array(findingSchema),
  /** The checks that were made only around suspected findings, as the rest of the call was not transcribed. */
  left_out: z.array(z.string()).optional(),
  /** The checks that need audio, in a call that had none. */
  not_applicable: z.array(z.string()).optional(),
  /** The judge's model, and its score for each criterion. */
  opinion: z.object({ model: z.string(), criteria: z.array(scoredCriterionSchema) }).optional(),
  harness: z.object({ frame_late_p99_ms: z.number() }),
});
export type CallResult = z.infer<typeof callSchema>;

/** An end is `null` where there are too few values to put one. */
const rangeSchema = z.object({ low: z.number().nullable(), high: z.number().nullable() });
export type ValueRange = z.infer<typeof rangeSchema>;

/** A measure's mean over the calls, here and in the baseline. */
const changeSchema = z.object({
  measure: z.string(),
  baseline: z.number(),
  current: z.number(),
  /** The 95% range of the difference. */
  range: rangeSchema,
  verdict: z.enum(['pass', 'review', 'fail']),
});
export type Change = z.infer<typeof changeSchema>;

const scenarioSchema = z.object({
  id: z.string(),
  verdict: verdictSchema,
  reason: z.string().optional(),
  metrics: metricsSchema,
  /** The 95% range of each metric that has one. */
  ranges: z.record(z.string(), rangeSchema).optional(),
  changes: z.array(changeSchema).optional(),
  limits: z.record(z.string(), z.number().optional()),
  findings: z.array(findingSchema),
});
export type ScenarioResult = z.infer<typeof scenarioSchema>;

const shardSchema = z.object({
  /** From 1. */
  index: z.int(),
  count: z.int(),
  /** A hash of all the shards' plans, which is the same only for shards of one run. */
  suite: z.string(),
});
export type Shard = z.infer<typeof shardSchema>;

/** What was done at one level of a load test. */
const stageSchema = z.object({
  concurrency: z.int(),
  /** The most calls that were really up at once. */
  peak: z.int(),
  scenarios: z.array(z.string()),
});
export type Stage = z.infer<typeof stageSchema>;

const levelSchema = stageSchema.extend({
  verdict: verdictSchema,
  /** What broke, or why the level could not be judged. */
  reason: z.string().optional(),
  calls: z.int(),
  /** Those that failed a check, and those that the agent refused or dropped. */
  failed: z.int(),
  dropped: z.int(),
  latency_p50_s: z.number().nullable(),
  latency_p95_s: z.number().nullable(),
  latency_limit_s: z.number(),
  /** Of the call whose frames were latest. */
  frame_late_p99_ms: z.number(),
});
export type Level = z.infer<typeof levelSchema>;

const loadSchema = z.object({
  /** The lowest level that failed, and the highest below it that passed. */
  breaks_at: z.int().nullable(),
  holds_at: z.int().nullable(),
  levels: z.array(levelSchema),
});
export type Load = z.infer<typeof loadSchema>;

const bugSchema = z.object({
  /** Of its scenario, in this run and in its file. */
  id: z.string(),
  check: z.string(),
  /** Relative to results.json. */
  file: z.string(),
  /** What it takes, in words. */
  recipe: z.string(),
  /** How many calls were placed with that file, and how many of them failed the check. */
  trials: z.int(),
  failed: z.int(),
  /** The earliest and latest moments at which its sound failed, in seconds from the anchor in the file. */
  window: z.object({ from_s: z.number(), to_s: z.number(), anchor: z.string() }).nullable(),
  /** Later failures of the search that were put down to it. */
  duplicates: z.int(),
});
export type FoundBug = z.infer<typeof bugSchema>;

/** `value` is `null` beyond the values that can be tried, and so is an end of its 95% range. */
export const estimateSchema = z.object({
  name: z.enum(MARGIN_NAMES),
  value: z.number().nullable(),
  range: rangeSchema,
});
export type Estimate = z.infer<typeof estimateSchema>;

const marginSchema = estimateSchema.extend({
  verdict: verdictSchema,
  reason: z.string().optional(),
  limit: z.number().optional(),
  baseline: estimateSchema.optional(),
  /** `held` is `null` for a call that showed nothing. */
  tries: z.array(
    z.object({ call: z.string(), value: z.number(), at_s: z.number(), held: z.boolean().nullable() }),
  ),
});
export type Margin = z.infer<typeof marginSchema>;

/** One disturbance in one call of a hunt. */
const shotSchema = z.object({
  call: z.string(),
  type: z.string(),
  /** When it began in the recording. */
  at_s: z.number(),
  /** For a sound: its index in `turns`, and its time there. */
  turn: z.int().optional(),
  turn_s: z.number().optional(),
  /** The check that it is taken to have failed. */
  failed: z.string().optional(),
});
export type Shot = z.infer<typeof shotSchema>;

const huntSchema = z.object({
  scenario: z.string(),
  kind: z.enum(['search', 'margins']),
  max_calls: z.int(),
  max_minutes: z.number(),
  bugs: z.array(bugSchema),
  margins: z.array(marginSchema),
  /** What follows each of the caller's lines in a clean call. The first follows the connection, and has no line. */
  turns: z.array(
    z.object({ line: z.string().nullable(), length_s: z.number(), speech: z.array(spanSchema) }),
  ),
  shots: z.array(shotSchema),
});
export type Hunt = z.infer<typeof huntSchema>;

export const resultsSchema = z.object({
  format: z.literal(RESULTS_FORMAT),
  run_id: z.string(),
  callback_version: z.string(),
  started_at: z.string(),
  /** False while the run goes on, and after a crash. */
  complete: z.boolean(),
  verdict: verdictSchema,
  exit_code: z.int(),
  /** Things that a reader of the verdict must know, such as a loosened limit. */
  notices: z.array(z.string()),
  /** The name of the baseline that it was compared with. */
  baseline: z.string().optional(),
  shard: shardSchema.optional(),
  load: loadSchema.optional(),
  hunt: huntSchema.optional(),
  scenarios: z.array(scenarioSchema),
  calls: z.array(callSchema),
});
export type Results = z.infer<typeof resultsSchema>;
