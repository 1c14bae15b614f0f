import { expect, it } from 'vitest';
import { REPOSITORY, start } from '../support/cli.js';

// A stopped process stands for one that a busy machine does not let run.
const PROGRAM = `
  import { execFileSync } from 'node:child_process';
  import { Worker } from './dist/src/speech/worker.js';
  const worker = new Worker('src/runner/words-worker.js');
  await worker.run('none').catch(() => {});
  process.kill(Number(execFileSync('pgrep', ['-P', process.pid])), 'SIGSTOP');
  await worker.close();
  console.log('closed');
`;

it('waits for a worker that is slow to end', async () => {
  const { finished } = start(process.execPath, ['--input-type=module', '--eval', PROGRAM], {
    cwd: REPOSITORY,
  });
  expect(await finished).toMatchObject({ code: 0, output: 'closed\n' });
});
