import { z } from 'zod';
import { MAX_CONCURRENCY } from '../core/bounds.ts';
import { choice, number } from '../core/fields.ts';
import { MARGIN_NAMES, MARGINS, type MarginScale } from '../core/margins.ts';
import { MIN_EFFECT_NAMES } from '../core/measures.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { VOICE_NAMES } from '../core/voices.ts';
import { targetSchema } from './target-schema.ts';

function provider(localNames?: readonly string[], voice: z.ZodType<string> = z.string()) {
  const hosted = (name: unknown): string =>
    `"${name}" is not supported: Callback's speech runs locally, with no key. Use "${localNames?.[0]}", or remove the entry.`;
  const name = z.string().refine((given) => localNames?.includes(given.trim().toLowerCase()) ?? true, {
    error: ({ input }) => hosted(input),
  });
  return z
    .strictObject({
      name,
      model: z.string().optional(),
      voice: voice.optional(),
      base_url: z.string().optional(),
      api_key_env: z.string().optional(),
      usd_per_1k_tokens: number(z.number().min(0)).optional(),
      options: z.record(z.string(), z.unknown()).optional(),
    })
    .optional();
}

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
      stt: provider(RECOGNIZERS),
      scoring_stt: provider(RECOGNIZERS),
      tts: provider(['kokoro'], choice(VOICE_NAMES)),
      vad: provider(['silero']),
      llm: provider(),
      judge: provider(),
    })
    .prefault({})
    .describe(
      "`tts.voice` sets the callers' default voice, and `stt.name: whisper` the recogniser for English. Hosted speech is refused.",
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
  cost_cap_usd: number(z.number().min(0)).optional().describe('Accepted; no call costs money.'),
  recorded: choice(['off', 'record', 'replay', 'auto'])
    .optional()
    .describe('Accepted; a script needs no recording.'),
});

export type Config = z.infer<typeof configSchema>;
