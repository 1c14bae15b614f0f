import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { failuresIn, makeProject, REPOSITORY, readResults } from '../support/cli.js';
import { run, serveAgent } from '../support/live.js';

const SHARED_CACHE = { 'callback.yaml': { cache_dir: join(REPOSITORY, '.callback', 'cache') } };

it('the demo passes the good agent', async () => {
  const { code, output } = await run(['demo', '--good']);
  expect(code, output).toBe(0);
});

describe.concurrent('an agent that is served by hand', () => {
  it('takes a whole booking by voice over Pipecat, and shows it at /verify for that run only', async (test) => {
    const address = await serveAgent(test);
    const script = [
      'A table for two on Saturday at seven thirty, please.',
      'My name is Miller.',
      'Yes, that is right.',
    ];
    const cwd = makeProject({
      ...SHARED_CACHE,
      'book.yaml': { caller: { script }, expect: { thresholds: { response_latency_p95_s: 5 } } },
    });
    const { out } = await run(
      ['run', 'book.yaml', '--agent', `ws://${address}`, '--transport', 'pipecat'],
      cwd,
    );
    const verify = (runId) => fetch(`http://${address}/verify?call_id=book--t1&run_id=${runId}`);
    const state = await (await verify(readResults(out).run_id)).json();
    expect(state).toMatchObject({
      status: 'booked',
      day: 'saturday',
      time: '19:30',
      party_size: 2,
      name: 'Miller',
    });
    expect((await verify('an-older-run')).status).toBe(404);
  });

  it('is caught freezing by the built-in suite over Twilio, with no scenario of the user', async (test) => {
    const address = await serveAgent(test, ['--bug', 'freezes-after-interruption']);
    const { code, output, out } = await run(
      ['run', '--agent', `http://${address}/voice`, '--transport', 'twilio-stream', '--grep', 'barge'],
      makeProject(SHARED_CACHE),
    );
    expect([code, failuresIn(out)['barge-in']], output).toEqual([1, expect.arrayContaining(['dead_air'])]);
  });
});
