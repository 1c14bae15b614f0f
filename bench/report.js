// The size of a large run's report, and the time from opening it to hearing a failure.
import { statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { encodeWav } from '../dist/src/audio/wav.js';
import { quantile } from '../dist/src/core/quantile.js';
import { randomStream } from '../dist/src/core/random.js';
import { callback, makeProject, readResults } from '../test/support/cli.js';
import { launchChromium } from '../test/support/peers.js';
import { conversation } from './recordings.js';
import { loadVoices } from './voices.js';

const CALL_S = 60;
const FAILS_ONE_IN = 20;
const TRIALS = 10;
const OPENINGS = 5;

/** Makes a run of one failing call into one of many, most of which pass. */
async function multiplied(root, callCount) {
  const out = join(root, `run-${callCount}`);
  await callback(['analyze', 'call.wav', '--expect', 'strict.yaml', '--out', out], { cwd: root });
  const results = readResults(out);
  const [[call], [scenario]] = [results.calls, results.scenarios];
  const calls = Array.from({ length: callCount }, (_, i) => {
    const [name, trial] = [`scenario-${Math.floor(i / TRIALS)}`, (i % TRIALS) + 1];
    const id = `${name}--t${trial}`;
    symlinkSync(join(out, 'calls', call.id), join(out, 'calls', id));
    const findings =
      (i + 1) % FAILS_ONE_IN === 0 ? call.findings.map((finding) => ({ ...finding, call: id })) : [];
    return { ...call, id, scenario: name, trial, findings, verdict: findings.length > 0 ? 'fail' : 'pass' };
  });
  const scenarios = calls
    .filter(({ trial }) => trial === TRIALS)
    .map(({ scenario: id, verdict, findings }) => ({ ...scenario, id, verdict, findings }));
  writeFileSync(join(out, 'results.json'), JSON.stringify({ ...results, calls, scenarios }));
  await callback(['report', out], { cwd: root });
  return join(out, 'report.html');
}

async function msToPlay(browser, report) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(report).href, { waitUntil: 'commit' });
  await page.getByRole('button', { name: 'Hear it' }).dispatchEvent('click');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  return page.evaluate(() => performance.now()).finally(() => page.close());
}

export default async function report({ seed }) {
  const root = makeProject({
    'call.wav': encodeWav(conversation(await loadVoices(), CALL_S, randomStream(seed)), 2),
    'strict.yaml': { expect: { thresholds: { response_latency_p95_s: 0.8 } } },
  });
  const browser = await launchChromium();
  const rows = [];
  for (const [callCount, atMostMs] of [
    [100, 1000],
    [1000, 2000],
  ]) {
    const path = await multiplied(root, callCount);
    const timesMs = [];
    while (timesMs.length < OPENINGS) timesMs.push(await msToPlay(browser, path));
    rows.push(
      {
        name: `report of ${callCount} calls (MB)`,
        value: statSync(path).size / 1e6,
        atMost: 40,
        detail: `${CALL_S} s each`,
      },
      {
        name: `opening it to playing, ${callCount} calls (ms)`,
        value: quantile(timesMs, 0.5),
        atMost: atMostMs,
        detail: `slowest ${quantile(timesMs, 1).toFixed(0)}`,
      },
    );
  }
  await browser.close();
  return rows;
}
