import { z } from 'zod';
import { MAX_CONCURRENCY, WIRE_RATE_HZ } from '../core/bounds.ts';
import { choice, number } from '../core/fields.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import { isHttpUrl } from '../core/target.ts';
import { TRANSPORT_NAMES } from '../core/transports.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
/** callback-voice's name for a call to a real number. It may stand in the file; only calling it is refused. */
export const PHONE_TRANSPORT = 'twilio';

const variable = () =>
  z
    .string()
    .trim()
    .regex(VARIABLE_NAME, 'must be the name of an environment variable, not the secret itself.');
const url = () =>
  z
    .string()
    .trim()
    .regex(/^((ws|http)s?:\/\/|\$\{)/i, 'must start with ws://, wss://, http:// or https://.');
const name = () => z.string().trim().min(1);
const seconds = () => number(z.number().positive().max(3600));

export const headersEnv = () =>
  z
    .record(z.string().regex(HEADER_NAME), variable(), {
      error: ({ code }) => (code === 'invalid_key' ? 'is not a valid header name.' : undefined),
    })
    .default({});

/** For a model, wherever it is named. */
export const modelFields = {
  model: name().optional().describe("The model's name."),
  api_key_env: variable().optional().describe('The variable that holds its key.'),
  usd_per_1k_tokens: number(z.number().min(0)).optional().describe('Its price, for the spending cap.'),
  timeout_s: seconds().optional().describe('For each request. By default 60.'),
  options: z.record(z.string(), z.unknown()).optional().describe('More fields for each request.'),
};

export const chatSchema = z
  .strictObject({
    url: name()
      .optional()
      .describe(
        'An OpenAI-compatible chat endpoint. Without it, the agent is `providers.llm` under the prompt.',
      ),
    prompt: z.string().optional().describe('The system prompt.'),
    prompt_file: name().optional().describe('A file that holds it, relative to callback.yaml.'),
    greeting: name().optional().describe('What the agent says before the caller does.'),
    ...modelFields,
  })
  .refine(({ url, prompt, prompt_file }) => (url ?? prompt ?? prompt_file) !== undefined, {
    error: 'needs a url, a prompt or a prompt_file.',
  })
  .refine(({ prompt, prompt_file }) => prompt === undefined || prompt_file === undefined, {
    error: 'can have a prompt or a prompt_file, and not both.',
  });

export const commonFields = {
  transport: choice([...TRANSPORT_NAMES, PHONE_TRANSPORT])
    .optional()
    .describe("By default `--transport`, else `websocket`. callback-voice's `twilio` cannot be called."),
  url: url()
    .optional()
    .describe('Where the agent listens. For `livekit`, the server: by default `LIVEKIT_URL`.'),
  sample_rate: number(z.int().min(WIRE_RATE_HZ.min).max(WIRE_RATE_HZ.max))
    .default(16_000)
    .describe("In Hz. For `websocket`, the rate both ways; for `pipecat`, the bot's input rate."),
  headers_env: headersEnv().describe(
    'Each header to send, with the environment variable that holds its value. Not for `livekit`.',
  ),
  command: z
    .string()
    .optional()
    .describe('A shell command that starts the agent. Callback waits for it and stops it.'),
  ready_timeout_s: seconds().default(120).describe('How long `command` may take to start answering.'),
  concurrency: number(z.int().min(1).max(MAX_CONCURRENCY))
    .optional()
    .describe('The most calls that this agent takes at once. It gets that many, and never more.'),
  profile: choice(PROFILE_NAMES).optional().describe("The limits for this agent, in place of the config's."),
  chat: chatSchema.optional().describe('How to reach it with `run --text`.'),
};

export const liveKitFields = {
  agent_name: name().optional().describe('The worker to dispatch. Without it, dispatch is automatic.'),
  metadata: z.string().optional().describe("Text for the agent's job metadata. Put JSON in single quotes."),
  attributes: z.record(z.string(), z.string()).optional().describe("The caller's participant attributes."),
  agent_identity: name()
    .optional()
    .describe('The one participant to listen to. By default, all in the room.'),
  join_timeout_s: seconds()
    .default(30)
    .describe('How long the agent may take to join and publish its audio.'),
  room_prefix: name().default('callback').describe("How each room's name starts."),
  api_key_env: variable().default('LIVEKIT_API_KEY').describe('The variable that holds the API key.'),
  api_secret_env: variable().default('LIVEKIT_API_SECRET').describe('The variable that holds its secret.'),
};

export const twilioFields = {
  parameters: z
    .record(z.string(), z.string())
    .optional()
    .describe(
      "Custom parameters for the `start` event. They add to the TwiML's, and replace those of the same name.",
    ),
  auth_token_env: variable()
    .optional()
    .describe(
      'The variable that holds the token to sign with. By default `TWILIO_AUTH_TOKEN`, if that is set.',
    ),
  account_sid_env: variable()
    .optional()
    .describe('The variable that holds the account SID. By default `TWILIO_ACCOUNT_SID`, if that is set.'),
  public_url: name()
    .optional()
    .describe('The URL that the agent checks signatures against. Its path may be left out.'),
  stream_url: url().optional().describe('The socket to dial in place of the one that the TwiML names.'),
  webhook_method: choice(['POST', 'GET']).default('POST').describe('How the webhook is requested.'),
  from_number: name().optional().describe("The webhook's `From`. By default +12025550100."),
  to_number: name().optional().describe("The webhook's `To`. By default +12025550101."),
};

export const targetSchema = z
  .strictObject({
    ...commonFields,
    ...liveKitFields,
    ...twilioFields,
    listen_port: z.string().optional(),
    usd_per_minute: z.string().optional(),
  })
  .refine(
    ({ transport, url, chat }) =>
      (url ?? chat) !== undefined || transport === 'livekit' || transport === PHONE_TRANSPORT,
    {
      error: 'needs a url, such as ws://127.0.0.1:8765.',
    },
  )
  .refine(({ transport = 'websocket', url = '' }) => transport !== 'websocket' || !isHttpUrl(url), {
    error: 'must start with ws:// or wss://. For a Twilio voice webhook, add "transport: twilio-stream".',
    path: ['url'],
  });

export type TargetConfig = z.infer<typeof targetSchema>;
