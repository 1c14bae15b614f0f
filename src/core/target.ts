import type { CustomTransport } from './plugins.ts';
import { isRedacted } from './secrets.ts';
import { type CarrierName, TRANSPORTS, type TransportName } from './transports.ts';

export interface LiveKitSettings {
  apiKey: string;
  apiSecret: string;
  roomPrefix: string;
  joinTimeoutS: number;
  /** The worker to dispatch. Without it, dispatch is automatic. */
  agentName?: string;
  /** The participant to listen to. Without it, everyone else in the room. */
  agentIdentity?: string;
  metadata?: string;
  /** The caller's participant attributes. */
  attributes?: Record<string, string>;
}

export interface TwilioSettings {
  /** Without it, requests are not signed. */
  authToken?: string;
  accountSid?: string;
  /** The URL that the agent takes for its own, which is the one to sign. */
  publicUrl?: string;
  /** Dialled in place of the URL in the TwiML. */
  streamUrl?: string;
  webhookMethod?: 'GET' | 'POST';
  fromNumber?: string;
  toNumber?: string;
  parameters?: Record<string, string>;
}

/** How an agent is typed to. With no URL, it is the project's own model under a prompt. */
export interface ChatSettings {
  prompt?: string;
  greeting?: string;
  model?: string;
  api_key_env?: string;
  usd_per_1k_tokens?: number;
  timeout_s?: number;
  options?: Record<string, unknown>;
}

/** An agent to call, with its secrets read from the environment. It is never stored or shown. */
export interface Target {
  /** Its name in callback.yaml, or its URL without credentials. */
  label: string;
  transport: TransportName | 'custom' | 'text';
  url: string;
  sampleRateHz: number;
  headers: Record<string, string>;
  /** The most calls that it takes at once, if it says. */
  concurrency?: number;
  /** How to start it, if Callback should. `{port}` here and in `url` stands for a free port. */
  launch?: { command: string | string[]; cwd: string; readyTimeoutS: number };
  livekit?: LiveKitSettings;
  twilio?: TwilioSettings;
  custom?: CustomTransport;
  chat?: ChatSettings;
}

export const PORT_PLACEHOLDER = '{port}';

export function isAgentUrl(agent: string): boolean {
  return /^(ws|http)s?:\/\//i.test(agent);
}

export function isHttpUrl(url: string): boolean {
  return /^https?:/i.test(url);
}

/** The same address with another kind of scheme, keeping TLS if it has it. */
export function withScheme(url: string, scheme: 'ws' | 'http'): string {
  return url.replace(/^(ws|http)(s?):/i, (_, __, secure: string) => `${scheme}${secure.toLowerCase()}:`);
}

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Whether a stored URL cannot be called on a run folder's word alone: it lacks a secret, or would be sent one. */
export function needsUrlAgain(agent: string, transport: CarrierName): boolean {
  if (isRedacted(agent)) return true;
  if (!isAgentUrl(agent)) return false;
  return agent.includes('${') || (TRANSPORTS[transport].signsCalls && !isLoopback(agent));
}

export function withPort(text: string, port: number): string {
  return text.replaceAll(PORT_PLACEHOLDER, String(port));
}
