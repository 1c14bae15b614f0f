import { z } from 'zod';
import { MAX_CONCURRENCY, WIRE_RATE_HZ } from '../core/bounds.ts';
import { choice, number } from '../core/fields.ts';
import { VOICE_NAMES } from '../core/voices.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

// callback-voice's LiveKit and Twilio targets may stand in the file. Only calling one is refused.
const OTHER_TRANSPORT_KEYS = [
  ...['room_prefix', 'agent_identity', 'agent_name', 'api_key_env', 'api_secret_env'],
  ...[
    'to_number',
    'from_number',
    'public_url',
    'listen_port',
    'usd_per_minute',
    'account_sid_env',
    'auth_token_env',
  ],
];

const targetSchema = z
  .strictObject({
    transport: choice(['websocket', 'livekit', 'twilio'])
      .default('websocket')
      .describe('Only `websocket` can be called.'),
    url: z
      .string()
      .trim()
      .regex(/^(wss?:\/\/|\$\{)/i, 'must start with ws:// or wss://.')
      .optional()
      .describe('Where the agent listens.'),
    sample_rate: number(z.int().min(WIRE_RATE_HZ.min).max(WIRE_RATE_HZ.max))
      .default(16_000)
      .describe('The rate of the audio on the wire, both ways, in Hz.'),
    headers_env: z
      .record(
        z.string().regex(HEADER_NAME),
        z
          .string()
          .regex(VARIABLE_NAME, 'must be the name of an environment variable, not the secret itself.'),
        { error: ({ code }) => (code === 'invalid_key' ? 'is not a valid header name.' : undefined) },
      )
      .default({})
      .describe('Each header to send, with the environment variable that holds its value.'),
    command: z
      .string()
      .optional()
      .describe('A shell command that starts the agent. Callback waits for it and stops it.'),
    ready_timeout_s: number(z.number().positive().max(3600))
      .default(120)
      .describe('How long `command` may take to start listening.'),
    ...Object.fromEntries(OTHER_TRANSPORT_KEYS.map((key) => [key, z.string().optional()])),
  })
  .refine(({ transport, url }) => transport !== 'websocket' || url !== undefined, {
    error: 'needs a url, such as ws://127.0.0.1:8765.',
  });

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

const RECOGNIZERS = ['moonshine', 'faster-whisper', 'faster_whisper', 'whisper'];

export const configSchema = z.strictObject({
  targets: z.record(z.string(), targetSchema).default({}).describe('The agents to call, by name.'),
  concurrency: number(z.int().min(1).max(MAX_CONCURRENCY)).default(4).describe('How many calls run at once.'),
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
      "`tts.voice` sets the callers' default voice. Local engine names are accepted; hosted speech is refused.",
    ),
  baseline_dir: z.string().optional().describe('Accepted; not used.'),
  min_effect: z.record(z.string(), number(z.number())).optional().describe('Accepted; not used.'),
  cost_cap_usd: number(z.number().min(0)).optional().describe('Accepted; no call costs money.'),
  recorded: choice(['off', 'record', 'replay', 'auto'])
    .optional()
    .describe('Accepted; a script needs no recording.'),
});

export type Config = z.infer<typeof configSchema>;
