import { z } from 'zod';
import { DISTURBANCES } from '../chaos/index.ts';
import { noise } from '../chaos/noise.ts';
import { alwaysChecked } from '../chaos/triggers.ts';
import { MAX_TRIALS } from '../core/bounds.ts';
import { choice, flag, number } from '../core/fields.ts';
import { SCENARIO_ID } from '../core/plan.ts';
import { VOICE_NAMES } from '../core/voices.ts';
import { expectSchema } from './expect-schema.ts';
import { MAX_LINES, stepSchema } from './script-schema.ts';
import { STYLE_NAMES } from './styles.ts';
import { NOISE_LEVELS, shorthandFields } from './tough-caller.ts';

const USUAL_MAX_TURNS = 12;
const MOST_TURNS = 100;

const callerSchema = z.strictObject({
  script: z
    .array(stepSchema)
    .min(1)
    .max(MAX_LINES)
    .optional()
    .describe(
      'The lines, in order. Each is text to speak, or a [step](#a-script-step). With none, the caller is a [persona](models.md#persona-callers).',
    ),
  voice: choice(VOICE_NAMES)
    .optional()
    .describe('By default `providers.tts.voice`, else one that suits the language.'),
  style: choice(STYLE_NAMES).optional().describe('A manner of speaking. A script must be in English for it.'),
  speaking_rate: number(z.number().gt(0.5).max(2)).default(1).describe('1 is the natural pace.'),
  speaks_first: flag().default(false).describe('Speak at once, without waiting for a greeting.'),
  turn_wait_s: number(z.number().min(0.5).max(10))
    .default(1.4)
    .describe('The quiet after which the agent has finished. Raise it for an agent with longer pauses.'),
  language: z
    .string()
    .trim()
    .default('en')
    .describe('Of both sides, such as `es`. Lines in another than English need `espeak-ng`, or WAV files.'),
  persona: z.string().optional().describe('Who calls.'),
  goal: z.string().optional().describe('What they want.'),
  knows: z.record(z.string(), z.unknown()).optional().describe('The facts that a persona can give.'),
  patience: choice(['low', 'medium', 'high'])
    .default('medium')
    .describe('A persona gives up after 2, 4 or 8 exchanges that lead nowhere.'),
  max_turns: number(z.int().min(2).max(MOST_TURNS))
    .default(USUAL_MAX_TURNS)
    .describe('The most lines that a persona says.'),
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
  caller: callerSchema.refine(({ script, goal, persona }) => (script ?? goal ?? persona) !== undefined, {
    error: 'is missing. Give the caller a list of lines, or a goal to pursue in its own words.',
    path: ['script'],
    ...alwaysChecked,
  }),
  chaos: z
    .strictObject({
      noise: z
        .union([choice(Object.keys(NOISE_LEVELS)), noise.schema])
        .optional()
        .describe(
          'A `noise` event; or `low`, `medium` or `high` for street noise 25, 15 or 8 dB under the caller.',
        ),
      ...shorthandFields,
      events: z
        .array(eventSchema)
        .max(200)
        .default([])
        .describe('The disturbances, each a map with one key.'),
    })
    .prefault({}),
  expect: expectSchema.prefault({}),
});

export type ScenarioFile = z.infer<typeof scenarioSchema>;
