import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { analyze, merge, run } from '../../dist/src/index.js';
import { callback, makeProject, readResults } from '../support/cli.js';
import { healthy, LINE, liveProject, serve } from '../support/live.js';

// With these, two calls fill the machine.
vi.mock('../../dist/src/runner/cores.js', async (original) => ({
  ...(await original()),
  THREAD_COUNT: 1,
  CALLS_PER_CORE: 1,
}));

const SCENARIO = { caller: { script: [LINE] }, expect: { thresholds: { response_latency_p95_s: 5 } } };
const project = (files) => liveProject({ 'callback.yaml': {}, 'scenarios/one.yaml': SCENARIO, ...files });

describe.concurrent('a large run', () => {
  it('leaves words and audio for `report`, and every check for `analyze`', async (test) => {
    const [agent, cwd] = [await serve(test), project()];
    const config = join(cwd, 'callback.yaml');
    const { folder, calls, notices } = await run([], { config, agent, trials: 2 });
    const hasAudio = () => existsSync(join(folder, 'calls', 'one--t1', 'call.mp3'));
    expect([calls[0].verdict, calls[0].left_out, hasAudio()]).toEqual([
      'pass',
      ['repeated_speech', 'spurious_reply'],
      false,
    ]);
    expect(notices.join(' ')).toMatch(/callback report.*callback analyze/);

    const again = await analyze(folder, { config, audio: false });
    expect([again.calls[0].left_out, again.calls[0].metrics.repeats]).toEqual([undefined, 0]);
    expect(again.notices.join(' ')).not.toMatch(/To keep up/);

    expect((await callback(['report', folder], { cwd })).code).toBe(0);
    const [{ speech, left_out }] = readResults(folder).calls;
    expect(speech.agent.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringMatching(/table/)));
    expect([hasAudio(), left_out]).toEqual([true, calls[0].left_out]);
  });

  it('is split into shards, which merge into the calls, seeds and statistics of one', async (test) => {
    const agent = await serve(test, (socket, { headers }) =>
      healthy(socket, { latenciesS: [0.6 + 0.2 * headers['x-callback-call-id'].at(-1)] }),
    );
    const cwd = project({ 'scenarios/one.yaml': { ...SCENARIO, trials: 3 }, 'scenarios/two.yaml': SCENARIO });
    const flags = (shard) => [
      'run',
      '--agent',
      agent,
      '--seed',
      '7',
      '--shard',
      `${shard}/2`,
      '--out',
      `shards/${shard}`,
    ];
    await Promise.all([1, 2].map((shard) => callback(flags(shard), { cwd })));
    const shards = [1, 2].map((shard) => readResults(cwd, 'shards', String(shard)));
    expect(shards.map(({ calls }) => calls.map(({ id }) => id))).toEqual([
      ['one--t1', 'one--t3'],
      ['one--t2', 'two--t1'],
    ]);

    const { code, output } = await callback(['merge', 'shards', '--out', 'whole'], { cwd });
    const { calls, scenarios, shard } = readResults(cwd, 'whole');
    expect([code, shard], output).toEqual([0, undefined]);
    expect(calls).toEqual([shards[0].calls[0], shards[1].calls[0], shards[0].calls[1], shards[1].calls[1]]);
    const latenciesS = calls
      .slice(0, 3)
      .map(({ replies }) => replies[0].latency_s)
      .sort();
    expect(scenarios[0].metrics).toMatchObject({
      response_latency_p50_s: latenciesS[1],
      response_latency_p95_s: latenciesS[2],
    });
    expect(calls.map(({ seed }) => seed)).toEqual([7, 7, 7, 7]);

    const options = { config: join(cwd, 'callback.yaml') };
    const at = (...path) => join(cwd, ...path);
    await expect(merge(at('shards', '1'), options)).rejects.toThrow(/Shard 2\/2 is missing/);
    await expect(merge(at('whole'), options)).rejects.toThrow(/holds no shard/);
    await expect(merge(at('shards'), { ...options, out: at('shards', '2') })).rejects.toThrow(
      /is one of the shards/,
    );
    const other = { ...shards[1], shard: { ...shards[1].shard, suite: 'another' } };
    await expect(merge([at('shards', '1'), makeProject({ 'results.json': other })], options)).rejects.toThrow(
      /not shards of one run/,
    );
    cpSync(at('shards', '2'), at('copy'), { recursive: true });
    await expect(merge([at('shards'), at('copy')], options)).rejects.toThrow(/are both shard 2\/2/);
    // As after a crash.
    rmSync(at('copy', 'calls', 'two--t1'), { recursive: true });
    expect((await merge([at('shards', '1'), at('copy')], options)).exit_code).toBe(2);
  });
});
