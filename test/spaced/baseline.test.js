import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callback, failedChecks, REPOSITORY, readResults } from '../support/cli.js';
import { KNOWN_SPEECH } from '../support/known-speech.js';
import { healthy, LINE, liveProject, serve } from '../support/live.js';

it('fails a run that is slower than a stored baseline though under its limits, and passes it against its own', async (test) => {
  const url = await serve(test, (socket) =>
    healthy(socket, { greeting: undefined, replies: [KNOWN_SPEECH], latenciesS: [1.1] }),
  );
  const cwd = liveProject({
    'scenarios/one.yaml': { trials: 4, caller: { speaks_first: true, script: [{ ...LINE, text: 'Bye' }] } },
  });
  cpSync(join(REPOSITORY, 'test', 'stored-baselines'), join(cwd, '.callback', 'baselines'), {
    recursive: true,
  });
  const env = { GITHUB_STEP_SUMMARY: join(cwd, 'job.md'), CALLBACK_CI_LATENCY_LIMIT_S: '2' };

  const slower = await callback(['run', '--agent', url, '--baseline', 'format-1', '--out', 'out'], {
    cwd,
    env,
  });
  expect([slower.code, failedChecks(readResults(cwd, 'out').scenarios[0])], slower.output).toEqual([
    1,
    ['regression'],
  ]);
  expect(slower.output).toMatch(/Since the baseline: reply latency 0.70 s → 1.1\d s/);
  const summary = readFileSync(join(cwd, 'job.md'), 'utf8');
  expect(summary).toMatch(/loosened .* from 1.5 to 2\.[\s\S]*\| ❌ FAIL \| one \|[\s\S]*regression/);
  expect(summary.trim()).toBe(readFileSync(join(cwd, 'out', 'summary.md'), 'utf8').trim());

  expect((await callback(['baseline', 'save', 'now'], { cwd })).code).toBe(0);
  const same = await callback(['run', '--agent', `${url}/elsewhere`, '--baseline', 'now'], { cwd });
  expect(same.code, same.output).toBe(0);
});
