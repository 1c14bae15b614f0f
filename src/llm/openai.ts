import OpenAI, { APIError } from 'openai';
import { type Chat, httpSetback, Setback } from './port.ts';
import type { Service } from './services.ts';

/** Nothing comes from the environment, or one service would be sent another's key. */
function clientFor({ apiKey = 'none', baseUrl }: Service): OpenAI {
  const { origin, pathname, searchParams } = new URL(baseUrl!);
  return new OpenAI({
    apiKey,
    baseURL: origin + pathname,
    defaultQuery: Object.fromEntries(searchParams),
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: 'off',
  });
}

/** `Retry-After` holds seconds or a date. */
function waitMsOf(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after');
  if (!after) return undefined;
  const waitMs = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : 1000 * Number(after);
  return Number.isNaN(waitMs) ? undefined : waitMs;
}

function rethrow(error: unknown): never {
  if (!(error instanceof APIError) || error.status === undefined) throw error;
  throw httpSetback(error.status, error.message.replace(/^\d+ /, ''), waitMsOf(error.headers));
}

export function openAiChat(service: Service): Chat {
  const client = clientFor(service);
  return async ({ system, messages, maxTokens, temperature, schema, headers }, signal) => {
    // OpenAI's reasoning models refuse the older settings, which are all that some other servers know.
    const limits =
      service.name === 'openai'
        ? { max_completion_tokens: maxTokens }
        : { max_tokens: maxTokens, temperature };
    const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      model: service.model,
      messages: [
        ...(system === undefined ? [] : [{ role: 'system' as const, content: system }]),
        ...messages.map(({ role, text }) => ({ role, content: text })),
      ],
      ...limits,
      ...(schema && { response_format: { type: 'json_schema', json_schema: { name: 'reply', schema } } }),
      ...service.options,
    };
    const answer = await client.chat.completions.create(body, { signal, headers }).catch(rethrow);
    const choice = answer?.choices?.[0];
    if (!choice?.message) throw new Setback('refused', 'did not answer as a chat completions endpoint does');
    if (choice.message.refusal || choice.finish_reason === 'content_filter')
      throw new Setback('refused', `blocked the request (${choice.message.refusal ?? 'content filter'})`);
    return { text: String(choice.message.content ?? ''), tokenCount: answer.usage?.total_tokens };
  };
}

/** Resolves to a WAV file. */
export async function openAiSpeech(
  service: Service,
  speech: { input: string; voice: string; speed: number },
  signal: AbortSignal,
): Promise<Uint8Array> {
  const body = { model: service.model, ...speech, response_format: 'wav' as const, ...service.options };
  const answer = await clientFor(service).audio.speech.create(body, { signal }).catch(rethrow);
  return new Uint8Array(await answer.arrayBuffer());
}
