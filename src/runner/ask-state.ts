import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { CallbackError, explain } from '../core/errors.ts';
import type { Plan } from '../core/plan.ts';
import { type Env, redactUrl } from '../core/secrets.ts';
import { type Target, withPort, withScheme } from '../core/target.ts';
import { printable } from '../core/text.ts';
import type { StateSource } from '../scenario/state-source.ts';
import { headersFor, networkCause, request } from '../transports/http.ts';

const MAX_REDIRECTS = 3;
const MAX_OUTPUT_BYTES = 2 ** 20;

export interface Asking {
  plan: Plan;
  runId: string;
  /** With its port filled in. */
  target: Target;
  env: Env;
  signal: AbortSignal;
}

function idsOf({ plan, runId }: Asking): Record<string, string> {
  return { call_id: plan.id, run_id: runId, scenario_id: plan.scenario, trial: String(plan.trial) };
}

function urlOf(webhook: string, { url }: Target): URL {
  const agent = new URL(withScheme(url, 'http'));
  return new URL(withPort(webhook, Number(agent.port)), agent);
}

async function askWebhook(
  webhook: string,
  ownHeaders: Record<string, string>,
  asking: Asking,
): Promise<string> {
  const first = urlOf(webhook, asking.target);
  for (const [name, value] of Object.entries(idsOf(asking))) first.searchParams.set(name, value);
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = {
      ...headersFor(url.href, asking.target),
      ...(url.origin === first.origin ? ownHeaders : {}),
    };
    const refusedRemedy = 'Check expect.state.headers_env';
    const { text, location } = await request(url.href, {
      method: 'GET',
      headers,
      signal: asking.signal,
      refusedRemedy,
    });
    if (!location) return text;
    url = new URL(location, url);
  }
  throw new CallbackError('it redirects again and again.', 'Give its final URL.');
}

/** The ids go in the environment, never into the command's text. */
async function askCommand(command: string, cwd: string, asking: Asking): Promise<string> {
  const ids = Object.entries(idsOf(asking)).map(([name, value]) => [`CALLBACK_${name.toUpperCase()}`, value]);
  const env = { ...asking.env, ...Object.fromEntries(ids) };
  const running = promisify(exec)(command, {
    cwd,
    env,
    signal: asking.signal,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  running.child.stdin?.end();
  try {
    return (await running).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: number | string; stderr?: string };
    // What the shell started may outlive it, and would keep the run from ending.
    running.child.stdout?.destroy();
    running.child.stderr?.destroy();
    if (typeof code !== 'number')
      throw code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER'
        ? new CallbackError('it printed over 1 MiB.')
        : error;
    const lastLine = stderr?.trim().split('\n').at(-1);
    throw new CallbackError(`it exited with code ${code}${lastLine ? `: ${lastLine}` : '.'}`);
  }
}

export function nameOfSource(source: StateSource, target: Target): string {
  if ('command' in source) return 'The state command';
  const { origin, pathname } = urlOf(source.webhook, target);
  return `The state webhook ${printable(redactUrl(origin + pathname), 200)}`;
}

/** The text of one answer. What it throws continues "… gave no end state:". */
export async function askState(source: StateSource, asking: Asking): Promise<string> {
  try {
    return await ('command' in source
      ? askCommand(source.command, source.cwd, asking)
      : askWebhook(source.webhook, source.headers, asking));
  } catch (error) {
    if (asking.signal.aborted)
      throw new CallbackError('it did not answer in time.', 'Raise expect.state.timeout_s.');
    throw error instanceof CallbackError
      ? error
      : new CallbackError(`${networkCause(error) || explain(error)}.`);
  }
}
