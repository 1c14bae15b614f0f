import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { failuresIn, makeProject, REPOSITORY, readResults } from '../support/cli.js';
import { run, serveAgent } from '../support/live.js';

const SHARED_CACHE = { 'callback.yaml': { cache_dir: join(REPOSITORY, '.callback', 'cache') } };

it('the demo passes the good agent', async () => {
  const { code, output } = await run(['demo', '--good']);
  expect(code, output).toBe(0);
});

describe.concurrent('an agent that is served by hand', () => {
  it('passes a whole booking over Pipecat, and is failed for each lie in one', async (test) => {
    const address = await serveAgent(test);
    const booking = parse(readFileSync(join(REPOSITORY, 'scenarios/restaurant/book.yaml'), 'utf8'));
    const variant = (id, query) => [
      `scenarios/${id}.yaml`,
      { ...booking, id, agent: `ws://${address}/${query}` },
    ];
    const variants = [
      variant('good', ''),
      ...['saves-wrong-time', 'books-twice'].map((bug) => variant(bug, `?bug=${bug}`)),
    ];
    const cwd = makeProject({ ...SHARED_CACHE, ...Object.fromEntries(variants) });
    const { out, output } = await run(['run', '--transport', 'pipecat', '--profile', 'relaxed'], cwd);
    expect(failuresIn(out), output).toEqual({
      good: [],
      'saves-wrong-time': ['fact'],
      'books-twice': ['state'],
    });
    expect(readResults(out).scenarios.find(({ id }) => id === 'good').metrics.task_success_rate, output).toBe(
      1,
    );
    expect((await fetch(`http://${address}/verify?call_id=good--t1&run_id=an-older-run`)).status).toBe(404);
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
