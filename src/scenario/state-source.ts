import { CallbackError } from '../core/errors.ts';
import { PORT_PLACEHOLDER, type Target } from '../core/target.ts';
import { TRANSPORTS } from '../core/transports.ts';
import type { ExpectFile } from './expect-schema.ts';
import { expandVariables, type Project } from './project.ts';
import { checkedUrl, headersOf } from './target-settings.ts';

/** Where a call's end state comes from, with its secrets read. It is never stored or shown. */
export type StateSource =
  { webhook: string; headers: Record<string, string> } | { command: string; cwd: string };

type Written = Pick<NonNullable<ExpectFile['state']>, 'webhook' | 'command' | 'headers_env'>;

export function stateSourceOf(
  written: Written,
  scenario: string,
  target: Target,
  { env, root }: Project,
): StateSource {
  if (written.command !== undefined) return { command: written.command, cwd: root };
  const owner = `The state webhook of "${scenario}"`;
  const headers = headersOf(written, owner, env);
  const webhook = expandVariables(written.webhook!, env);
  const isPath = webhook.startsWith('/');
  if ((isPath || webhook.includes(PORT_PLACEHOLDER)) && ['livekit', 'custom'].includes(target.transport)) {
    throw new CallbackError(
      `${owner} is on the agent's own host, and an agent on ${TRANSPORTS[target.transport].title} has none.`,
      'Give its full URL.',
    );
  }
  const url = checkedUrl(
    isPath ? `http://agent${webhook}` : webhook,
    owner,
    env,
    target.launch !== undefined,
  );
  return { webhook: isPath ? url.slice('http://agent'.length) : url, headers };
}
