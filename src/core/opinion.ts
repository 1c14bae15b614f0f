import { z } from 'zod';
import { spanSchema } from './spans.ts';

export const USUAL_THRESHOLD = 0.7;

/** Something in plain language that a model scores from 0 to 1. Higher is better for the agent, for every kind. */
export const criterionSchema = z.object({
  kind: z.enum(['should', 'should_not', 'goal', 'satisfaction']),
  text: z.string(),
  threshold: z.number(),
  /** Whether a score under the threshold fails the call. If not, it is advice. */
  gates: z.boolean(),
});
export type Criterion = z.infer<typeof criterionSchema>;

/** The span is the quoted turn's. */
const scoreSchema = spanSchema.extend({
  score: z.number(),
  confidence: z.number(),
  reason: z.string(),
  /** The turn that the judge pointed to. Absent if the words that it gave are not in the call. */
  quote: z.string().optional(),
});
export type Score = z.infer<typeof scoreSchema>;

/** What the judge made of a call. It has scores, or says why not. */
export const opinionSchema = z.object({
  format: z.literal(1),
  model: z.string().optional(),
  /** One for each of the plan's criteria. */
  scores: z.array(scoreSchema).optional(),
  /** Turns in which the agent seemed to address the judge. Those words were kept from it. */
  withheld: z.array(spanSchema).default([]),
  /** Why the judge was not asked. */
  skipped: z.string().optional(),
  /** How it failed. */
  problem: z.string().optional(),
});
export type Opinion = z.infer<typeof opinionSchema>;

export const scoredCriterionSchema = criterionSchema.extend({ ...scoreSchema.shape, met: z.boolean() });
export type ScoredCriterion = z.infer<typeof scoredCriterionSchema>;

export function scoredCriteria(
  criteria: readonly Criterion[],
  opinion: Opinion | undefined,
): ScoredCriterion[] {
  return (opinion?.scores ?? []).flatMap((score, index) => {
    const criterion = criteria[index];
    return criterion ? { ...criterion, ...score, met: score.score >= criterion.threshold } : [];
  });
}

export function describeCriterion({ kind, text }: Criterion): string {
  const opening = {
    should: 'Should: ',
    should_not: 'Should not: ',
    goal: "The caller's goal: ",
    satisfaction: '',
  };
  return opening[kind] + text;
}
