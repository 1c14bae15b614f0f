import { CallbackError } from '../core/errors.ts';
import type { Env } from '../core/secrets.ts';
import { isLoopback } from '../core/target.ts';
import { findName, printable, suggest } from '../core/text.ts';

/** An entry of `providers` in callback.yaml. */
export interface Provider {
  name: string;
  model?: string;
  base_url?: string;
  api_key_env?: string;
  usd_per_1k_tokens?: number;
  timeout_s?: number;
  options?: Record<string, unknown>;
}

/** A model and how to reach it, with its key read. It is never stored or shown. */
export interface Service {
  name: string;
  model: string;
  baseUrl?: string;
  apiKey?: string;
  /** The variable that should hold a key, and does not. */
  missingKey?: string;
  usdPer1kTokens: number;
  timeoutMs: number;
  options: Record<string, unknown>;
}

type Known = Pick<Provider, 'model' | 'base_url' | 'api_key_env' | 'usd_per_1k_tokens'>;

const KNOWN: Record<string, Known> = {
  gemini: { api_key_env: 'GEMINI_API_KEY', model: 'gemini-flash-lite-latest', usd_per_1k_tokens: 0.001 },
  openai: { base_url: 'https://api.openai.com/v1', api_key_env: 'OPENAI_API_KEY' },
  anthropic: { base_url: 'https://api.anthropic.com/v1', api_key_env: 'ANTHROPIC_API_KEY' },
  groq: { base_url: 'https://api.groq.com/openai/v1', api_key_env: 'GROQ_API_KEY' },
  openrouter: { base_url: 'https://openrouter.ai/api/v1', api_key_env: 'OPENROUTER_API_KEY' },
  ollama: { base_url: 'http://127.0.0.1:11434/v1', model: 'llama3.2' },
  'llama.cpp': { base_url: 'http://127.0.0.1:8080/v1', model: 'default' },
  'openai-compatible': {},
};
export const SERVICE_NAMES = Object.keys(KNOWN);

/** On the high side, so that the cap is met too early and not too late. */
const ASSUMED_USD_PER_1K_TOKENS = 0.01;
const USUAL_TIMEOUT_S = 60;

/** People paste the whole endpoint, and Ollama's address as its own API has it. */
function baseOf(url: string, name: string | undefined): string {
  const base = new URL(url);
  const path = base.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|audio\/speech)$/, '');
  base.pathname = name === 'ollama' && !path.endsWith('/v1') ? `${path}/v1` : path;
  return base.href;
}

/** YAML gives every scalar as text, and services want numbers and booleans as such. */
function typed(value: unknown): unknown {
  if (typeof value === 'string')
    return /^(-?(0|[1-9]\d*)(\.\d+)?|true|false)$/.test(value) ? JSON.parse(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(typed);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typed(item)]));
}

/** `owner` names the entry in a message, such as "providers.llm". */
export function serviceOf(provider: Provider, owner: string, env: Env): Service {
  const name = findName(provider.name, SERVICE_NAMES);
  const known = KNOWN[name ?? ''] ?? {};
  const url = provider.base_url ?? known.base_url;
  if (url === undefined && name !== 'gemini') {
    const cause = `${owner} names "${printable(provider.name, 60)}", whose address is not known.`;
    throw new CallbackError(
      cause,
      name ? 'Give its base_url.' : `${suggest(provider.name, SERVICE_NAMES)} Or give a base_url.`,
    );
  }
  if (url !== undefined && !(/^https?:/i.test(url) && URL.canParse(url) && !url.includes('${')))
    throw new CallbackError(
      `${owner} has no usable URL.`,
      'It must start with http:// or https://, and its variables must be set.',
    );
  const model = provider.model ?? known.model;
  if (model === undefined) throw new CallbackError(`${owner} names no model.`, 'Add "model".');

  const keyName = provider.api_key_env ?? known.api_key_env;
  const apiKey = keyName && env[keyName]?.trim();
  const isFree = url !== undefined && isLoopback(url);
  return {
    name: name ?? provider.name,
    model,
    baseUrl: url && baseOf(url, name),
    apiKey: apiKey || undefined,
    missingKey: apiKey ? undefined : keyName,
    usdPer1kTokens:
      provider.usd_per_1k_tokens ?? (isFree ? 0 : (known.usd_per_1k_tokens ?? ASSUMED_USD_PER_1K_TOKENS)),
    timeoutMs: 1000 * (provider.timeout_s ?? USUAL_TIMEOUT_S),
    options: typed(provider.options ?? {}) as Service['options'],
  };
}
