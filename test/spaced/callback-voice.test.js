import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { freePort } from '../../src/runner/agent-process.ts';
import { callback, failedChecks, makeProject, readResults, start } from '../support/cli.js';
import { describeWith } from '../support/peers.js';

// The `callback` command of the Python tool, which .ci/install-callback-voice sets up.
const PEER = process.env.CALLBACK_VOICE_BIN;

describeWith(
  'callback-voice, in CALLBACK_VOICE_BIN',
  PEER && existsSync(PEER),
  "callback-voice's starter project",
  () => {
    it('runs unchanged against its own buggy agent, and fails it on time_to_yield', async ({
      onTestFinished,
    }) => {
      const cwd = makeProject();
      const env = { ORT_DISABLE_TELEMETRY: '1', PYTHONUNBUFFERED: '1', OMP_NUM_THREADS: '1' };
      await start(PEER, ['init'], { cwd, env }).finished;
      const port = await freePort();
      const agent = start(PEER, ['agent', 'serve', '--buggy', '--port', String(port)], {
        cwd,
        env,
      });
      onTestFinished(() => process.kill(-agent.child.pid, 'SIGKILL'));
      const isUp = () =>
        fetch(`http://127.0.0.1:${port}/health`).then(
          ({ ok }) => ok,
          () => false,
        );
      await expect.poll(isUp, { timeout: 120_000, interval: 500 }).toBe(true);

      // Only the port is ours, so that the test cannot call something else on the usual one.
      const { code, output } = await callback(
        ['run', 'scenarios', '--agent', `ws://127.0.0.1:${port}`, '--out', 'out'],
        // Its agent loads a model for its first reply, which a busy machine takes over 12 s to do.
        { cwd, env: { CALLBACK_CI_LATENCY_LIMIT_S: '30' } },
      );
      expect([code, failedChecks(readResults(cwd, 'out').scenarios[0])], output).toEqual([
        1,
        expect.arrayContaining(['time_to_yield']),
      ]);
    });
  },
);
