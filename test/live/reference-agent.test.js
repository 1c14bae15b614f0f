import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUGGY_FAILURES } from '../support/buggy-failures.js';
import { failedChecks, makeProject, REPOSITORY, readResults, startCallback } from '../support/cli.js';
import { KNOWN_SPEECH_WAV } from '../support/known-speech.js';
import { survives } from '../support/live.js';
import { CHROMIUM, describeWith, launchChromium } from '../support/peers.js';

const SHARED_CACHE = { 'callback.yaml': { cache_dir: join(REPOSITORY, '.callback', 'cache') } };

const failuresIn = (out) =>
  Object.fromEntries(readResults(out).scenarios.map((scenario) => [scenario.id, failedChecks(scenario)]));

async function run(args, cwd = REPOSITORY) {
  const out = makeProject();
  const started = startCallback([...args, '--out', out], { cwd });
  const finished = await started.finished;
  expect(await survives(-started.child.pid)).toBe(false);
  return { ...finished, out };
}

/** Resolves to the agent's host and port. */
async function serveAgent({ onTestFinished }, ...flags) {
  const agent = startCallback(['agent', 'serve', '--port', '0', ...flags], { cwd: REPOSITORY });
  onTestFinished(async () => {
    agent.child.kill();
    await agent.finished;
  });
  return (await agent.printed(/ws:\/\/(127\.0\.0\.1:\d+)/))[1];
}

it('the chaos suite starts the good agent by itself, and passes it', async () => {
  const { code, output } = await run(['run', 'scenarios/chaos']);
  expect(code, output).toBe(0);
});

it('the chaos suite fails the buggy agent for exactly its bugs', async () => {
  const { code, output, out } = await run(['run', 'scenarios/chaos', '--agent', 'restaurant-buggy']);
  expect([code, failuresIn(out)], output).toEqual([1, BUGGY_FAILURES]);
});

it('the demo passes the good agent', async () => {
  const { code, output } = await run(['demo', '--good']);
  expect(code, output).toBe(0);
});

describe.concurrent('an agent that is served by hand', () => {
  it('takes a whole booking by voice, and shows it at /verify for that run only', async (test) => {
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
    const { out } = await run(['run', 'book.yaml', '--agent', `ws://${address}`], cwd);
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

  it('is caught freezing by the built-in suite, with no scenario of the user', async (test) => {
    const address = await serveAgent(test, '--bug', 'freezes-after-interruption');
    const { code, output, out } = await run(
      ['run', '--agent', `ws://${address}`, '--grep', 'barge'],
      makeProject(SHARED_CACHE),
    );
    expect([code, failuresIn(out)['barge-in']], output).toEqual([1, expect.arrayContaining(['dead_air'])]);
  });
});

describeWith('Chromium', CHROMIUM, 'the page to talk from', () => {
  it('sends the microphone to the agent and shows both sides', async (test) => {
    const address = await serveAgent(test);
    const silence = Buffer.alloc(5 * 32_000);
    const wav = Buffer.concat([KNOWN_SPEECH_WAV, silence]);
    wav.writeUInt32LE(wav.length - 8, 4);
    wav.writeUInt32LE(wav.length - 44, 40);
    const microphone = join(makeProject({ 'microphone.wav': wav }), 'microphone.wav');
    const fakes = [
      '--use-fake-ui-for-media-stream',
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${microphone}`,
    ];
    const browser = await launchChromium(...fakes);
    test.onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`http://${address}`);
    await page.click('#call');
    await page.locator('li.agent', { hasText: 'find a table' }).waitFor({ timeout: 60_000 });
    expect(await page.locator('li.caller', { hasText: /table/i }).count()).toBeGreaterThan(0);
  });
});
