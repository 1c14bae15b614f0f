import { CallbackError } from '../core/errors.ts';
import { type Env, redactUrl } from '../core/secrets.ts';
import { isAgentUrl, PORT_PLACEHOLDER, type Target, withPort } from '../core/target.ts';
import { suggest } from '../core/text.ts';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { packagePath } from '../package.ts';
import { expandVariables, type Project, VARIABLE } from './project.ts';

/** The reference agent, which any project can call by these names. */
const BUNDLED_FLAGS: Record<string, string[]> = { 'demo-good': [], 'demo-buggy': ['--buggy'] };
const BUNDLED_READY_TIMEOUT_S = 120;

export function targetNames(project: Project): string[] {
  return [...new Set([...Object.keys(project.config.targets), ...Object.keys(BUNDLED_FLAGS)])];
}

function configured(agent: string, { config }: Project) {
  return Object.hasOwn(config.targets, agent) ? config.targets[agent] : undefined;
}

/** Why an agent could never be called, whatever the environment holds. */
export function whyUncallable(agent: string, project: Project): string | undefined {
  const transport = configured(agent, project)?.transport ?? 'websocket';
  if (transport !== 'websocket') {
    return `The target "${agent}" uses the ${transport} transport, which is not supported yet. Only websocket is.`;
  }
  if (isAgentUrl(agent) || targetNames(project).includes(agent)) return undefined;
  if (/[:/]/.test(agent)) return "An agent's URL must start with ws:// or wss://.";
  const where = project.configFile ? `in ${project.configFile}` : 'and no callback.yaml';
  return `There is no target "${agent}" ${where}. ${suggest(agent, targetNames(project))} A ws:// URL works too.`;
}

function checkedUrl(written: string, owner: string, env: Env, hasCommand: boolean): string {
  const url = expandVariables(written, env);
  const unset = [...url.matchAll(VARIABLE)][0]?.[1];
  if (unset)
    throw new CallbackError(
      `${owner} needs the variable ${unset}, which is not set.`,
      'Export it, or put it in .env.',
    );
  const dialled = hasCommand ? withPort(url, 1) : url;
  if (isAgentUrl(url) && URL.canParse(dialled) && !new URL(dialled).hash) return url;
  const hint = url.includes(PORT_PLACEHOLDER) ? ` ${PORT_PLACEHOLDER} needs a target with a command.` : '';
  throw new CallbackError(
    `${owner} is not a valid WebSocket URL.`,
    `Write it as ws://host:port/path, with no "#".${hint}`,
  );
}

function headersFrom(variables: Record<string, string>, name: string, env: Env): Record<string, string> {
  const entries = Object.entries(variables).map(([header, variable]) => {
    const value = env[variable]?.trim();
    if (value && /^[\t\x20-\x7e]+$/.test(value)) return [header, value];
    const problem = value ? 'holds a line break or a character that a header cannot' : 'is not set';
    const cause = `The target "${name}" takes its ${header} header from a variable that ${problem}`;
    // A secret that was pasted in place of the name must not be printed.
    const named = /^[A-Z][A-Z0-9_]*$/.test(variable) ? `: ${variable}` : '';
    throw new CallbackError(`${cause}${named}.`, 'Export it, or put it in .env.');
  });
  return Object.fromEntries(entries);
}

function bundledTarget(name: string, project: Project): Target {
  const serve = [
    process.execPath,
    packagePath('bin', 'callback.js'),
    'agent',
    'serve',
    '--port',
    PORT_PLACEHOLDER,
  ];
  return {
    label: name,
    url: `ws://127.0.0.1:${PORT_PLACEHOLDER}`,
    sampleRateHz: SAMPLE_RATE_HZ,
    headers: {},
    launch: {
      command: [...serve, ...BUNDLED_FLAGS[name]!],
      cwd: project.root,
      readyTimeoutS: BUNDLED_READY_TIMEOUT_S,
    },
  };
}

export function isBundled({ launch }: Target): boolean {
  return Array.isArray(launch?.command);
}

/** An agent's name or URL as something to dial. `sampleRateHz` overrides the target's own. */
export function resolveTarget(agent: string, project: Project, sampleRateHz?: number): Target {
  const problem = whyUncallable(agent, project);
  if (problem) throw new CallbackError(problem);
  if (isAgentUrl(agent)) {
    const url = checkedUrl(agent, "The agent's URL", project.env, false);
    return { label: redactUrl(url), url, sampleRateHz: sampleRateHz ?? SAMPLE_RATE_HZ, headers: {} };
  }
  const target = configured(agent, project);
  if (!target) return bundledTarget(agent, project);
  const { url = '', command, sample_rate, headers_env, ready_timeout_s } = target;
  return {
    label: agent,
    url: checkedUrl(url, `The url of the target "${agent}"`, project.env, command !== undefined),
    sampleRateHz: sampleRateHz ?? sample_rate,
    headers: headersFrom(headers_env, agent, project.env),
    launch:
      command === undefined ? undefined : { command, cwd: project.root, readyTimeoutS: ready_timeout_s },
  };
}
