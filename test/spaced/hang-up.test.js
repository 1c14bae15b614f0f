import { expect, it } from 'vitest';
import { callback, failedChecks, readResults } from '../support/cli.js';
import { healthy, liveProject, serve } from '../support/live.js';

it('fails a clean close in mid-call as early_hangup', async (test) => {
  const url = await serve(test, (socket) => healthy(socket, { hangUpAtTurn: 1 }));
  const cwd = liveProject();
  const { code } = await callback(['run', '--agent', url, '--out', 'out'], { cwd });
  expect([code, failedChecks(readResults(cwd, 'out').calls[0])]).toEqual([1, ['early_hangup']]);
});
