// The parts of a target that come from the environment, checked as it is about to be called.
import { CallbackError } from '../core/errors.ts';
import type { Env } from '../core/secrets.ts';
import {
  isAgentUrl,
  type LiveKitSettings,
  PORT_PLACEHOLDER,
  type TwilioSettings,
  withPort,
  withScheme,
} from '../core/target.ts';
import { expandVariables, VARIABLE } from './project.ts';
import type { TargetConfig } from './target-schema.ts';

const SET_IT = 'Export it, or put it in .env.';

/** A secret that was pasted in place of the name must not be printed. */
function shownName(variable: string): string {
  return /^[A-Z][A-Z0-9_]*$/.test(variable) ? `: ${variable}` : '';
}

function expanded(written: string, owner: string, env: Env): string {
  const text = expandVariables(written, env);
  const unset = [...text.matchAll(VARIABLE)][0]?.[1];
  if (unset) throw new CallbackError(`${owner} needs the variable ${unset}, which is not set.`, SET_IT);
  return text;
}

function expandedValues(
  written: Record<string, string> = {},
  owner: string,
  env: Env,
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(written).map(([name, text]) => [name, expanded(text, owner, env)]),
  );
}

export function checkedUrl(written: string, owner: string, env: Env, hasCommand: boolean): string {
  const url = expanded(written, owner, env);
  const dialled = hasCommand ? withPort(url, 1) : url;
  if (isAgentUrl(url) && URL.canParse(dialled) && !url.includes('#')) return url;
  const hint = url.includes(PORT_PLACEHOLDER) ? ` ${PORT_PLACEHOLDER} needs a target with a command.` : '';
  throw new CallbackError(
    `${owner} is not a valid URL.`,
    `Write it as ws://host:port/path, with no "#".${hint}`,
  );
}

export function headersOf(
  { headers_env }: Pick<TargetConfig, 'headers_env'>,
  owner: string,
  env: Env,
): Record<string, string> {
  const entries = Object.entries(headers_env).map(([header, variable]) => {
    const value = env[variable]?.trim();
    if (value && /^[\t\x20-\x7e]+$/.test(value)) return [header, value];
    const problem = value ? 'holds a line break or a character that a header cannot' : 'is not set';
    const cause = `${owner} takes its ${header} header from a variable that ${problem}`;
    throw new CallbackError(`${cause}${shownName(variable)}.`, SET_IT);
  });
  return Object.fromEntries(entries);
}

function required(variable: string, what: string, owner: string, env: Env): string {
  const value = env[variable]?.trim();
  if (value) return value;
  throw new CallbackError(
    `${owner} takes its ${what} from a variable that is not set${shownName(variable)}.`,
    SET_IT,
  );
}

export function liveKitSettings(config: TargetConfig, owner: string, env: Env): LiveKitSettings {
  const optional = (text: string | undefined): string | undefined => text && expanded(text, owner, env);
  return {
    apiKey: required(config.api_key_env, 'LiveKit API key', owner, env),
    apiSecret: required(config.api_secret_env, 'LiveKit API secret', owner, env),
    roomPrefix: expanded(config.room_prefix, owner, env),
    joinTimeoutS: config.join_timeout_s,
    agentName: optional(config.agent_name),
    agentIdentity: optional(config.agent_identity),
    metadata: optional(config.metadata),
    attributes: expandedValues(config.attributes, owner, env),
  };
}

export function twilioSettings(config: TargetConfig, owner: string, env: Env): TwilioSettings {
  const namedOrUsual = (named: string | undefined, usual: string, what: string): string | undefined =>
    named === undefined ? env[usual]?.trim() || undefined : required(named, what, owner, env);
  const url = (key: 'public_url' | 'stream_url'): string | undefined =>
    config[key] && checkedUrl(config[key], `${owner}'s ${key}`, env, config.command !== undefined);
  const streamUrl = url('stream_url');
  return {
    authToken: namedOrUsual(config.auth_token_env, 'TWILIO_AUTH_TOKEN', 'Twilio auth token'),
    accountSid: namedOrUsual(config.account_sid_env, 'TWILIO_ACCOUNT_SID', 'Twilio account SID'),
    publicUrl: url('public_url'),
    streamUrl: streamUrl && withScheme(streamUrl, 'ws'),
    webhookMethod: config.webhook_method,
    fromNumber: config.from_number && expanded(config.from_number, owner, env),
    toNumber: config.to_number && expanded(config.to_number, owner, env),
    parameters: expandedValues(config.parameters, owner, env),
  };
}
