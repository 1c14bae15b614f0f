import { z } from 'zod';
import { DISTURBANCES } from '../chaos/index.ts';
import { noise } from '../chaos/noise.ts';
import { exactlyOneOf } from '../chaos/triggers.ts';
import { MAX_TRIALS } from '../core/bounds.ts';
import { audioPath, choice, flag, number, spokenText } from '../core/fields.ts';
import { thresholdsSchema } from '../core/limits.ts';
import { SCENARIO_ID } from '../core/plan.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { VOICE_NAMES } from '../core/voices.ts';
import type { Unsupported } from './validate.ts';

const lineSchema = z.union([
  spokenText(),
  z
    .strictObject({
      say: spokenText().optional(),
      audio: audioPath().optional().describe('A WAV file to play, relative to this file.'),
      text: z.string().optional().describe('The words in that file, for the report.'),
    })
    .check(exactlyOneOf('say', 'audio')),
]);

const NEEDS_SCRIPT =
  'is missing. Give the caller a list of lines: persona callers, who improvise, are not supported yet.';

const callerSchema = z.strictObject({
  script: z
    .array(lineSchema, { error: ({ input }) => (input === undefined ? NEEDS_SCRIPT : undefined) })
    .min(1)
    .max(500)
    .describe('The lines, in order. Each is text to speak, or `{audio: file.wav}` with an optional `text`.'),
  voice: choice(VOICE_NAMES).optional().describe('By default `providers.tts.voice`, else `female_us_1`.'),
  speaking_rate: number(z.number().gt(0.5).max(2)).default(1).describe('1 is the natural pace.'),
  speaks_first: flag().default(false).describe('Speak at once, without waiting for a greeting.'),
  turn_wait_s: number(z.number().min(0.5).max(10))
    .default(1.4)
    .describe('The quiet after which the agent has finished. Raise it for an agent with longer pauses.'),
  language: z
    .string()
    .trim()
    .default('en')
    .describe('Lines in another language than English must be WAV files.'),
  persona: z.string().optional().describe('Who calls. A note for readers.'),
  goal: z.string().optional().describe('What they want. A note for readers.'),
  knows: z.record(z.string(), z.unknown()).optional().describe('Accepted; a script does not use it.'),
  patience: choice(['low', 'medium', 'high']).optional().describe('Accepted; a script does not use it.'),
});

const eventSchema = z
  .strictObject(
    Object.fromEntries(Object.entries(DISTURBANCES).map(([type, { schema }]) => [type, schema.optional()])),
  )
  .refine((event) => Object.keys(event).length === 1, {
    error: 'must be exactly one disturbance, such as "- barge_in: {turn: 2, say: Wait}".',
    when: ({ issues }) => issues.length === 0,
  });

export const scenarioSchema = z.strictObject({
  id: z
    .string()
    .trim()
    .max(120)
    .regex(SCENARIO_ID, 'may hold only letters, digits, ".", "_" and "-", as it names folders.')
    .optional()
    .describe("By default the file's name."),
  agent: z
    .string()
    .trim()
    .optional()
    .describe("A target's name, or a URL, which is called with `--transport`."),
  trials: number(z.int().min(1).max(MAX_TRIALS)).default(1).describe('How many calls to place.'),
  max_duration_s: number(z.number().gt(5).max(7200)).default(180).describe('The caller hangs up after this.'),
  caller: callerSchema,
  chaos: z
    .strictObject({
      noise: noise.schema.optional().describe('Short for a `noise` event.'),
      events: z
        .array(eventSchema)
        .max(200)
        .default([])
        .describe('The disturbances, each a map with one key.'),
    })
    .prefault({}),
  expect: z
    .strictObject({
      profile: choice(PROFILE_NAMES)
        .optional()
        .describe("The limits that `thresholds` does not set, in place of the target's."),
      thresholds: thresholdsSchema.prefault({}),
      entities_spoken: z
        .array(z.unknown())
        .max(0, 'is not supported yet: spoken facts are not checked. Remove it.')
        .optional(),
      must_not: z
        .array(z.unknown())
        .max(0, "is not supported yet: the agent's words are not checked. Remove it.")
        .optional(),
    })
    .prefault({}),
});

export type ScenarioFile = z.infer<typeof scenarioSchema>;

const LATER_EVENTS = ['change_mind', 'ask_for_human', 'repeat_request', 'rate_change'];
const LATER_EXPECTATIONS = ['state', 'must_say', 'should', 'should_not'];

/** Running such a scenario without that part would pass an agent on a test that it never took. */
export const unsupportedInScenario: Unsupported = (path, key) => {
  const isEvent = path.at(-2) === 'events' && LATER_EVENTS.includes(key);
  const isExpectation = path.at(-1) === 'expect' && LATER_EXPECTATIONS.includes(key);
  if (!isEvent && !isExpectation) return undefined;
  return `${isEvent ? `The ${key} event` : `expect.${key}`} is not supported yet. Remove it to run the rest of this scenario.`;
};
