import { ApiError, type GenerateContentResponse, GoogleGenAI } from '@google/genai';
import { type Chat, httpSetback, type Reply, Setback } from './port.ts';
import type { Service } from './services.ts';

interface ErrorBody {
  error?: { message?: string; details?: { retryDelay?: string }[] };
}

/** The SDK's message is the body of the answer, as JSON. */
function setbackOf({ status, message }: ApiError): Setback {
  const { error } = JSON.parse(message) as ErrorBody;
  const delay = error?.details?.find(({ retryDelay }) => retryDelay)?.retryDelay;
  return httpSetback(status, error?.message ?? message, delay ? 1000 * Number.parseFloat(delay) : undefined);
}

function replyOf({ promptFeedback, candidates, usageMetadata }: GenerateContentResponse): Reply {
  const [candidate] = candidates ?? [];
  const ending = candidate?.finishReason ?? 'STOP';
  const blocked =
    promptFeedback?.blockReason ?? (['STOP', 'MAX_TOKENS'].includes(ending) ? undefined : ending);
  if (blocked) throw new Setback('refused', `blocked the request (${blocked})`);
  const parts = candidate?.content?.parts?.filter(({ thought }) => !thought) ?? [];
  return { text: parts.map(({ text = '' }) => text).join(''), tokenCount: usageMetadata?.totalTokenCount };
}

export function geminiChat({ apiKey, baseUrl, model, options }: Service): Chat {
  const client = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } });
  return async ({ system, messages, maxTokens, temperature, schema }, abortSignal) => {
    const contents = messages.map(({ role, text }) => ({
      role: role === 'user' ? 'user' : 'model',
      parts: [{ text }],
    }));
    const config = {
      systemInstruction: system,
      maxOutputTokens: maxTokens,
      temperature,
      ...(schema && { responseMimeType: 'application/json', responseJsonSchema: schema }),
      ...options,
      abortSignal,
    };
    try {
      return replyOf(await client.models.generateContent({ model, contents, config }));
    } catch (error) {
      throw error instanceof ApiError ? setbackOf(error) : error;
    }
  };
}
