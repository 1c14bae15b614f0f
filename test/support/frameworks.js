// The example agents on the real Pipecat and LiveKit Agents.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../dist/src/runner/agent-process.js';
import { REPOSITORY, start } from './cli.js';
import { peerPath } from './peer-paths.js';

export const PYTHON = peerPath('frameworks', 'bin', 'python');
export const EXAMPLES = join(REPOSITORY, 'agents', 'frameworks');
export const FRAMEWORKS_NEED = existsSync(PYTHON)
  ? undefined
  : 'Pipecat and LiveKit Agents, from .ci/install-frameworks';

async function startExample(args, ready, env) {
  const { child, finished, printed } = start(PYTHON, args, { cwd: EXAMPLES, env });
  await printed(ready);
  return () => {
    process.kill(-child.pid, 'SIGKILL');
    return finished;
  };
}

/** `targetFor(transport, settings)` gives a target that calls it with those turn-taking settings. */
export async function startPipecat() {
  const port = String(await freePort());
  const host = `127.0.0.1:${port}`;
  const args = [
    'pipecat_bot.py',
    '--host',
    '127.0.0.1',
    '--port',
    port,
    '--transport',
    'twilio',
    '--proxy',
    host,
  ];
  const stop = await startExample(args, /Uvicorn running/);
  const targetFor = (transport, settings) =>
    transport === 'pipecat'
      ? { transport, url: `ws://${host}/ws-client?${new URLSearchParams(settings)}` }
      : { transport, url: `http://${host}/`, parameters: settings };
  return { targetFor, stop };
}

export async function startLiveKitAgent(server) {
  const stop = await startExample(['livekit_agent.py', 'start'], /registered worker/, server.env);
  const targetFor = (transport, settings) => ({
    transport,
    agent_name: 'library',
    metadata: JSON.stringify(settings),
  });
  return { targetFor, stop };
}
