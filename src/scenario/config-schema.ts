import { z } from 'zod';
import { MAX_CONCURRENCY } from '../core/bounds.ts';
import { choice, number } from '../core/fields.ts';
import { MARGIN_NAMES, MARGINS, type MarginScale } from '../core/margins.ts';
import { MIN_EFFECT_NAMES } from '../core/measures.ts';
import { RECORDING_MODES } from '../core/persona.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { findName } from '../core/text.ts';
import { VOICE_NAMES } from '../core/voices.ts';
import { projectCriteriaSchema } from './criteria.ts';
import { modelFields, targetSchema } from './target-schema.ts';

const HOSTED_VOICES = ['openai', 'openai-compatible', 'groq'];

export const providerFields = {
  name: z.string().describe('The service: see [Models](models.md#providers).'),
  base_url: z.string().optional().describe('Where it listens, if not at its usual address.'),
  ...modelFields,
  voice: z.string().optional().describe('For `tts`.'),
};

function speechProvider(names: readonly string[], remedy: string) {
  const name = z.string().refine((given) => findName(given, names) !== undefined, {
    error: ({ input }) =>
      `"${input}" is not supported: Callback's speech runs locally, with no key. ${remedy}`,
  });
  return z.strictObject({ ...providerFields, name });
}

function localProvider(names: readonly string[]) {
  return speechProvider(names, `Use "${names[0]}", or remove the entry.`).optional();
}

const voiceProvider = z.union([
  speechProvider(['kokoro'], 'Use "kokoro", or "openai-compatible" with a base_url.').extend({
    voice: choice(VOICE_NAMES).optional(),
  }),
  speechProvider(HOSTED_VOICES, ''),
]);

function marginLimit({ mild, harsh }: MarginScale) {
  return number(z.number().min(Math.min(mild, harsh)).max(Math.max(mild, harsh))).optional();
}

const RECOGNIZERS = ['moonshine', 'faster-whisper', 'faster_whisper', 'whisper'];

export const configSchema = z.strictObject({
  targets: z.record(z.string(), targetSchema).default({}).describe('The agents to call, by name.'),
  concurrency: number(z.int().min(1).max(MAX_CONCURRENCY))
    .optional()
    .describe(
      'How many calls run at once, for a target that does not say. By default 4, and no more than one a core if a LiveKit server runs on this machine.',
    ),
  profile: choice(PROFILE_NAMES)
    .optional()
    .describe('The limits that scenarios do not set. By default `strict`.'),
  output_dir: z.string().default('.callback/runs').describe('Where run folders go.'),
  cache_dir: z.string().default('.callback/cache').describe("Where callers' rendered lines are kept."),
  same_turn_pause_s: number(z.number().min(0).max(3))
    .default(0.5)
    .describe(
      'A pause this long is a stop; a shorter one is part of the speech. Less than 0.2 counts as 0.2.',
    ),
  providers: z
    .strictObject({
      stt: localProvider(RECOGNIZERS),
      scoring_stt: localProvider(RECOGNIZERS),
      tts: voiceProvider.optional(),
      vad: localProvider(['silero']),
      llm: z.strictObject(providerFields).optional(),
      judge: z.strictObject(providerFields).optional(),
    })
    .prefault({})
    .describe(
      "`llm` and `judge` are [language models](models.md#providers), and `tts` the callers' default voice. `stt.name: whisper` chooses the recogniser for English.",
    ),
  baseline_dir: z.string().default('.callback/baselines').describe('Where baselines are kept.'),
  min_effect: z
    .strictObject(
      Object.fromEntries(MIN_EFFECT_NAMES.map((name) => [name, number(z.number().min(0)).optional()])),
    )
    .default({})
    .describe('The [least change](ci.md#baselines) that can be a regression, by metric.'),
  margins: z
    .strictObject(Object.fromEntries(MARGIN_NAMES.map((name) => [name, marginLimit(MARGINS[name])])))
    .default({})
    .describe('What the agent must withstand in `hunt --margins`, by [margin](hunt.md#margins).'),
  criteria: projectCriteriaSchema
    .prefault({})
    .describe('`should`, `should_not` and `threshold` for every scenario.'),
  cost_cap_usd: number(z.number().min(0))
    .default(1)
    .describe('The most that one command may spend on models.'),
  recorded: choice(RECORDING_MODES)
    .default('auto')
    .describe("Whether personas' lines are [recorded and replayed](models.md#recorded-lines)."),
  callers_dir: z.string().default('.callback/callers').describe('Where those are kept.'),
});

export type Config = z.infer<typeof configSchema>;
