import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { readResults } from '../support/cli.js';
import { run } from '../support/live.js';
import { describeWith } from '../support/peers.js';

describeWith('espeak-ng', spawnSync('espeak-ng', ['--version']).status === 0, 'the Spanish example', () => {
  it('is spoken, understood and checked in Spanish', async () => {
    const { code, output, out } = await run(['run', 'examples/spanish/scenarios']);
    const [call] = readResults(out).calls;
    expect([code, call.verdict, call.metrics.entity_fidelity], output).toEqual([0, 'pass', 1]);
    expect(call.speech.agent[0].text).toMatch(/ayudarle/);
  });
});
