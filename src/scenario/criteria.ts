import { z } from 'zod';
import { flag, number } from '../core/fields.ts';
import { type Criterion, USUAL_THRESHOLD } from '../core/opinion.ts';

export const MAX_CRITERIA = 30;
const SATISFACTION = "The caller's satisfaction";

const text = () => z.string().trim().min(1).max(1000);
const score = () => number(z.number().min(0).max(1));

const criterion = z.union([text(), z.strictObject({ text: text(), threshold: score().optional() })]);
const criteria = () =>
  z.preprocess(
    (value) => (typeof value === 'string' ? [value] : value),
    z.array(criterion).max(MAX_CRITERIA),
  );

/** In a scenario's `expect`, and in callback.yaml for every scenario. */
export const criteriaFields = {
  should: criteria()
    .default([])
    .describe(
      'What a [judge](models.md#judges) looks for, in plain language. Each alone, or as `{text, threshold}`.',
    ),
  should_not: criteria().default([]).describe('What it must not find.'),
  threshold: score()
    .optional()
    .describe(`The score from 0 to 1 that meets a criterion. By default ${USUAL_THRESHOLD}.`),
};

export const gateFields = {
  gate: flag()
    .default(false)
    .describe("Fail on a criterion or a goal that is not met. Without it, the judge's scores are advice."),
  min_satisfaction: score().optional().describe('The least satisfaction, from 0 to 1.'),
};

export const projectCriteriaSchema = z.strictObject(criteriaFields);
type Written = z.infer<typeof projectCriteriaSchema>;

interface Asked {
  expect: Written & { gate: boolean; min_satisfaction?: number; must_not: unknown[] };
  goal?: string;
  /** Whether a judge is wanted even with no criterion written. */
  isJudged: boolean;
}

/** All that the judge scores. With none, no transcript leaves the machine. */
export function criteriaOf({ expect, goal, isJudged }: Asked, project: Written): Criterion[] {
  const gates = expect.gate;
  const usual = expect.threshold ?? project.threshold ?? USUAL_THRESHOLD;
  const listed = [expect, project].flatMap((source) =>
    (['should', 'should_not'] as const).flatMap((kind) =>
      source[kind].map((one): Criterion => {
        const { text: words, threshold } =
          typeof one === 'string' ? { text: one, threshold: undefined } : one;
        return {
          kind,
          text: words,
          threshold: threshold ?? source.threshold ?? project.threshold ?? USUAL_THRESHOLD,
          gates,
        };
      }),
    ),
  );
  if (listed.length === 0 && !isJudged && !gates && expect.min_satisfaction === undefined) return [];
  const rules = expect.must_not.filter((rule) => typeof rule === 'string');
  return [
    ...listed,
    ...rules.map((rule): Criterion => ({ kind: 'should_not', text: rule, threshold: usual, gates })),
    ...(goal ? [{ kind: 'goal' as const, text: goal, threshold: usual, gates }] : []),
    {
      kind: 'satisfaction',
      text: SATISFACTION,
      threshold: expect.min_satisfaction ?? 0,
      gates: gates && expect.min_satisfaction !== undefined,
    },
  ];
}
