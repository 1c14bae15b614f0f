import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import wavefile from 'wavefile';
import { callback, failedChecks, readResults } from '../support/cli.js';
import { repeated } from '../support/known-speech.js';
import { BARGE_IN, healthy, LINE, liveProject, serve } from '../support/live.js';

describe('replay', () => {
  it('needs only the run folder, repeats the same bytes, and names a difference', async (test) => {
    let hangUpAtTurn;
    const url = await serve(test, (socket) =>
      healthy(socket, { overlap: 'ignore', replies: [repeated(3)], threshold: 1500, hangUpAtTurn }),
    );
    const chaos = {
      noise: { bed: 'street', snr_db: 30 },
      events: [BARGE_IN, { packet_loss: { pct: 5 } }, { jitter: { ms: 30 } }],
    };
    const cwd = liveProject({ 'scenarios/one.yaml': { agent: url, caller: { script: [LINE] }, chaos } });
    const first = await callback(['run', '--out', 'first run'], { cwd });
    expect(first.output).toMatch(/time_to_yield at [\d.]+ s in one--t1\n.*kept talking.*limit 0.60 s/);
    expect(first.output).toContain("Replay: callback replay one--t1 --run 'first run'");
    for (const name of ['scenarios', 'line.wav', '.callback/cache'])
      rmSync(join(cwd, name), { recursive: true });

    const same = await callback(['replay', 'one--t1', '--out', 'second'], { cwd });
    expect(same.output).toMatch(/lines: identical\n +Disturbances: +identical/);
    expect([same.code, failedChecks(readResults(cwd, 'second').calls[0])]).toEqual([
      1,
      ['talk_over', 'time_to_yield'],
    ]);
    const firstSecondOfCaller = (run) =>
      new wavefile.WaveFile(readFileSync(join(cwd, run, 'calls/one--t1/call.wav')))
        .getSamples()[0]
        .subarray(0, 16_000);
    expect(firstSecondOfCaller('second')).toEqual(firstSecondOfCaller('first run'));

    hangUpAtTurn = 1;
    const other = await callback(['replay', 'one--t1', '--run', 'first run'], { cwd });
    expect(other.output).toMatch(
      /Disturbances: +different, caused by the agent: barge_in .* the agent hung up/,
    );
    expect((await callback(['replay', 'one'], { cwd })).output).toContain('Did you mean "one--t1"?');
  });
});
