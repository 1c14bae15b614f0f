import { z } from 'zod';
import { alwaysChecked, countGiven, exactlyOneOf } from '../chaos/triggers.ts';
import { FACT_KINDS } from '../core/expectations.ts';
import { choice, number } from '../core/fields.ts';
import { thresholdsSchema } from '../core/limits.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { compilePattern, isPattern } from '../words/patterns.ts';
import { criteriaFields, gateFields } from './criteria.ts';
import { headersEnv } from './target-schema.ts';

const MAX_ENTRIES = 100;
const MAX_CHARACTERS = 1000;

const text = () => z.string().trim().min(1).max(MAX_CHARACTERS);

/** The end of a sentence that says why some text is no usable pattern. */
export function whyNoPattern(says: string): string | undefined {
  try {
    compilePattern(says);
    return undefined;
  } catch (error) {
    const cause = (error as Error).message.replace(/^.*: /, '');
    return `is not a valid pattern: ${cause}. Put "\\" before a bracket or other mark that is meant literally.`;
  }
}

function whyNoPhrase(says: string): string | undefined {
  if (!isPattern(says)) return /[\p{L}\p{N}]/u.test(says) ? undefined : 'has no words to look for.';
  const matchesNothing = (): boolean => compilePattern(says).test('');
  return (
    whyNoPattern(says) ??
    (matchesNothing() ? 'would match any reply. Look for a stray "|", "*" or "?".' : undefined)
  );
}

export function phraseOrPattern() {
  return text().refine((says) => whyNoPhrase(says) === undefined, {
    error: ({ input }) => whyNoPhrase(String(input)),
  });
}

const factValue = (description: string) =>
  z
    .union([text(), z.strictObject({ state: text() })])
    .optional()
    .describe(description);

export const factFieldsSchema = z
  .strictObject({
    code: factValue('Letters and digits, such as `DX7Q2`.'),
    phone: factValue('A phone number. With a `+`, its country code may go unsaid.'),
    count: factValue('A whole number.'),
    time: factValue('Such as `"7:30 pm"` or `"19:30"`. `"7:30"` can be either half of the day.'),
    date: factValue('Such as `2027-01-09`, `9 January` or `Saturday`.'),
    money: factValue('Such as `$12.50` or `40 euros`.'),
    name: factValue('A name, which may be heard in any spelling.'),
    text: factValue('Any other words.'),
    kind: choice(FACT_KINDS).optional(),
    value: text().optional(),
    of: text().optional().describe('What a `count` counts. By default `people`.'),
    label: text().optional().describe('What to call it in a finding.'),
  })
  .check(
    z.refine(
      (fact) => countGiven(fact, [...FACT_KINDS, 'kind']) === 1 && countGiven(fact, ['kind', 'value']) !== 1,
      {
        error: `needs exactly one of ${FACT_KINDS.join(', ')}.`,
        ...alwaysChecked,
      },
    ),
  );

const ruleSchema = z.strictObject({ says: phraseOrPattern(), why: text().optional() });

export const stateSchema = z
  .strictObject({
    webhook: text()
      .regex(
        /^(https?:\/\/|\/(?![/\\])|\$\{)/i,
        "must start with http:// or https://, or with / for the agent's own host.",
      )
      .optional()
      .describe("A URL to GET, or a path on the agent's own host."),
    command: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe('A shell command that prints the state as JSON instead.'),
    headers_env: headersEnv().describe(
      'Each header for the webhook, with the variable that holds its value.',
    ),
    match: z.record(z.string(), z.unknown()).default({}).describe('What the state must hold, by field.'),
    timeout_s: number(z.number().positive().max(600))
      .default(5)
      .describe('How long to keep asking until it matches.'),
  })
  .check(exactlyOneOf('webhook', 'command'));

export const expectSchema = z.strictObject({
  profile: choice(PROFILE_NAMES)
    .optional()
    .describe("The limits that `thresholds` does not set, in place of the target's."),
  thresholds: thresholdsSchema.prefault({}),
  entities_spoken: z
    .array(z.union([text(), factFieldsSchema]))
    .max(MAX_ENTRIES)
    .default([])
    .describe('The facts that the agent must say.'),
  must_say: z
    .array(z.union([phraseOrPattern(), ruleSchema]))
    .max(MAX_ENTRIES)
    .default([])
    .describe('Phrases or patterns that it must say, each alone or as `{says, why}`.'),
  must_not: z
    .array(z.union([text(), ruleSchema]))
    .max(MAX_ENTRIES)
    .default([])
    .describe(
      'Those that it must not, each as `{says, why}`. Plain text is a rule for the judge, or else for a person to review.',
    ),
  state: stateSchema.optional().describe('What must have been saved.'),
  ...criteriaFields,
  ...gateFields,
});

export type ExpectFile = z.infer<typeof expectSchema>;
