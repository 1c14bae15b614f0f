import { randomBytes } from 'node:crypto';
import { CallbackError } from '../core/errors.ts';
import type { CustomTransport } from '../core/plugins.ts';
import { redactUrl } from '../core/secrets.ts';
import { isAgentUrl, isHttpUrl, PORT_PLACEHOLDER, type Target } from '../core/target.ts';
import { suggest } from '../core/text.ts';
import { PHONE_RATE_HZ, SAMPLE_RATE_HZ } from '../core/time.ts';
import { TRANSPORTS, type TransportName } from '../core/transports.ts';
import { packagePath } from '../package.ts';
import type { Project } from './project.ts';
import { PHONE_TRANSPORT, type TargetConfig, targetSchema } from './target-schema.ts';
import { checkedUrl, headersOf, liveKitSettings, twilioSettings } from './target-settings.ts';

/** The reference agent, which any project can call by these names. */
const BUNDLED_FLAGS: Record<string, string[]> = { 'demo-good': [], 'demo-buggy': ['--buggy'] };
// biome-ignore lint/suspicious/noTemplateCurlyInString: it is expanded as any URL in callback.yaml is
const LIVEKIT_URL = '${LIVEKIT_URL}';
const FIXED_RATES_HZ: Partial<Record<TransportName, number>> = {
  'twilio-stream': PHONE_RATE_HZ,
  livekit: SAMPLE_RATE_HZ,
};
const NEEDS_SOCKET_URL =
  "An agent's URL must start with ws:// or wss://. For a Twilio voice webhook, add --transport twilio-stream.";

/** What the command line says about how to call. */
export interface DialFlags {
  /** For URLs, and for targets that do not name their own. */
  transport?: TransportName;
  sampleRate?: number;
  agentName?: string;
}

export function targetNames(project: Project): string[] {
  return [...new Set([...Object.keys(project.config.targets), ...Object.keys(BUNDLED_FLAGS)])];
}

export function configuredTarget(agent: Agent, { config }: Project): TargetConfig | undefined {
  return typeof agent === 'string' && Object.hasOwn(config.targets, agent)
    ? config.targets[agent]
    : undefined;
}

/** Why an agent could never be called, whatever the environment holds. */
export function whyUncallable(
  agent: string,
  project: Project,
  transport: TransportName = 'websocket',
): string | undefined {
  if (configuredTarget(agent, project)?.transport === PHONE_TRANSPORT) {
    return `The target "${agent}" calls a real number through Twilio, which is not supported yet. "transport: twilio-stream" calls the agent's own webhook.`;
  }
  if (isHttpUrl(agent) && !TRANSPORTS[transport].takesHttp) return NEEDS_SOCKET_URL;
  if (isAgentUrl(agent) || targetNames(project).includes(agent)) return undefined;
  if (/[:/]/.test(agent)) return "An agent's URL must start with ws:// or wss://.";
  const where = project.configFile ? `in ${project.configFile}` : 'and no callback.yaml';
  return `There is no target "${agent}" ${where}. ${suggest(agent, targetNames(project))} A ws:// URL works too.`;
}

function targetFrom(label: string, config: TargetConfig, project: Project, flags: DialFlags): Target {
  const { env, root } = project;
  if (config.url === undefined && config.chat && config.transport !== 'livekit')
    throw new CallbackError(
      `The target "${label}" can be called only in text.`,
      'Use `callback run --text`.',
    );
  const transport = (config.transport as TransportName | undefined) ?? flags.transport ?? 'websocket';
  const owner = isAgentUrl(label) ? 'The agent' : `The target "${label}"`;
  const { command, ready_timeout_s: readyTimeoutS } = config;
  const url = checkedUrl(config.url ?? LIVEKIT_URL, `${owner}'s url`, env, command !== undefined);
  if (isHttpUrl(url) && !TRANSPORTS[transport].takesHttp) throw new CallbackError(NEEDS_SOCKET_URL);
  const named = { ...config, agent_name: flags.agentName ?? config.agent_name };
  return {
    label,
    transport,
    url,
    sampleRateHz: FIXED_RATES_HZ[transport] ?? flags.sampleRate ?? config.sample_rate,
    headers: headersOf(config, owner, env),
    concurrency: config.concurrency,
    launch: command === undefined ? undefined : { command, cwd: root, readyTimeoutS },
    livekit: transport === 'livekit' ? liveKitSettings(named, owner, env) : undefined,
    twilio: transport === 'twilio-stream' ? twilioSettings(config, owner, env) : undefined,
  };
}

function bundledTarget(name: string, project: Project, { transport }: DialFlags): Target {
  const isLiveKit = transport === 'livekit';
  // A name of its own keeps the project's other workers out of its rooms, and it out of theirs.
  const agentName = `${name}-${randomBytes(4).toString('hex')}`;
  const url = isLiveKit ? LIVEKIT_URL : `ws://127.0.0.1:${PORT_PLACEHOLDER}`;
  const target = targetFrom(name, targetSchema.parse({ url, command: name }), project, {
    transport,
    agentName,
  });
  const where = isLiveKit
    ? ['--port', '0', '--livekit-url', target.url, '--agent-name', agentName]
    : ['--port', PORT_PLACEHOLDER];
  const serve = [process.execPath, packagePath('bin', 'callback.js'), 'agent', 'serve', ...where];
  return { ...target, launch: { ...target.launch!, command: [...serve, ...BUNDLED_FLAGS[name]!] } };
}

export function isBundled({ launch }: Target): boolean {
  return Array.isArray(launch?.command);
}

/** A target's name, a URL, or a user's own way to reach an agent. */
export type Agent = string | CustomTransport;

export function resolveTarget(agent: Agent, project: Project, flags: DialFlags = {}): Target {
  if (typeof agent !== 'string')
    return {
      label: agent.name,
      transport: 'custom',
      url: '',
      sampleRateHz: SAMPLE_RATE_HZ,
      headers: {},
      custom: agent,
    };
  const problem = whyUncallable(agent, project, flags.transport);
  if (problem) throw new CallbackError(problem);
  if (isAgentUrl(agent)) {
    const url = checkedUrl(agent, "The agent's URL", project.env, false);
    const config = targetSchema.parse({ url, transport: flags.transport });
    return targetFrom(redactUrl(url), config, project, flags);
  }
  const config = configuredTarget(agent, project);
  if (!config) return bundledTarget(agent, project, flags);
  const target = targetFrom(agent, config, project, flags);
  const server = project.env.LIVEKIT_URL || target.url;
  if (config.transport === undefined && target.transport === 'livekit' && server !== target.url) {
    throw new CallbackError(
      `The target "${agent}" is not at LIVEKIT_URL, and does not say that it is on LiveKit.`,
      `Give the server's URL with --agent, or add "transport: livekit" to the target.`,
    );
  }
  return target;
}

/** A flag that changed nothing would leave its user thinking that something else had been tested. */
export function refuseUnusedFlags(targets: readonly Target[], { transport, agentName }: DialFlags): void {
  const [first] = targets;
  if (first && transport !== undefined && !targets.some((target) => target.transport === transport)) {
    const cause = `--transport ${transport} does not apply: the target "${first.label}" has "transport: ${first.transport}".`;
    throw new CallbackError(cause, 'Give another target, or a URL, with --agent.');
  }
  if (agentName !== undefined && !targets.some(({ livekit }) => livekit?.agentName === agentName)) {
    throw new CallbackError(
      '--agent-name is for an agent of yours on LiveKit.',
      'Add --transport livekit, or drop it.',
    );
  }
}
