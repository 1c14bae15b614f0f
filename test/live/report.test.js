import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { channelOf } from '../../src/audio/pcm.ts';
import { ownWavSamples } from '../../src/audio/wav.ts';
import { MP3_DELAY_S } from '../../src/report/media-format.ts';
import { callback, makeProject, REPOSITORY, readResults } from '../support/cli.js';
import { CHROMIUM, describeWith, launchChromium, onPath } from '../support/peers.js';

const HOSTILE = '</script><img src=x onerror="window.ran=1"><!-- ]]> & \u001b[31m $& \u0000';

let folder;
let failing;

// A stored run with a passing call put first, and hostile text wherever an agent's words can reach.
beforeAll(async () => {
  folder = makeProject();
  cpSync(join(REPOSITORY, 'test', 'stored-runs', 'format-1'), folder, { recursive: true });
  const results = readResults(folder);
  [failing] = results.calls;
  failing.speech.agent[0].text = HOSTILE;
  for (const { findings } of [failing, results.scenarios[0]]) findings[0].message += HOSTILE;
  const fine = { verdict: 'pass', findings: [] };
  results.calls.unshift({ ...failing, ...fine, id: 'fine--t1', scenario: 'fine' });
  results.scenarios.unshift({ ...results.scenarios[0], ...fine, id: 'fine' });
  results.scenarios.push({ ...results.scenarios[0], id: 'lost', verdict: 'not_run', reason: HOSTILE });
  writeFileSync(join(folder, 'results.json'), JSON.stringify(results));
  await callback(['report', folder], { cwd: folder });
});

describeWith('xmllint', onPath('xmllint'), 'junit.xml', () => {
  it('is well-formed whatever the text, with the counts and attributes that CI servers read', () => {
    const query = (xpath) =>
      spawnSync('xmllint', ['--xpath', xpath, join(folder, 'junit.xml')], { encoding: 'utf8' }).stdout.trim();
    expect(query('concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)')).toBe('311');
    expect(query('count(//testcase[@name and @classname and @time])')).toBe('3');
    expect(query('string(//failure/@type)')).toBe('time_to_yield');
    expect(query('string(//failure)')).toMatch(/<img src=x.*Replay: callback replay/s);
  });
});

describeWith('Chromium', CHROMIUM, 'report.html', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  /** The page alone, away from its run folder. */
  async function openReport() {
    const alone = join(
      makeProject({ 'report.html': readFileSync(join(folder, 'report.html')) }),
      'report.html',
    );
    const page = await browser.newPage();
    const troubles = [];
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on(
      'request',
      (request) =>
        request.url().startsWith('data:') || request.isNavigationRequest() || troubles.push(request.url()),
    );
    await page.goto(pathToFileURL(alone).href);
    // Where each play began, which does not depend on how fast this test runs.
    await page.evaluate(() => {
      const audio = document.querySelector('audio');
      const play = audio.play.bind(audio);
      window.playedFromS = [];
      audio.play = () => window.playedFromS.push(audio.currentTime) && play();
    });
    await page.waitForFunction(() => document.querySelector('audio').readyState >= 2);
    return { page, troubles };
  }

  const playedFrom = async (page, count) => {
    await page.waitForFunction(
      (n) => window.playedFromS.length >= n && !document.querySelector('audio').paused,
      count,
    );
    return page.evaluate(() => window.playedFromS.at(-1));
  };
  const leadIn = (finding) => Math.max(0, finding.at_s - 1) + MP3_DELAY_S;

  it('opens on the first failing call, with its waveforms, markers, bars and pins, and asks for nothing', async () => {
    const { page, troubles } = await openReport();
    expect(await page.textContent('main h2')).toContain(failing.id);
    const counts = await Promise.all(
      ['.wave polygon', '.marker', '.latency', '.pin'].map((part) => page.locator(part).count()),
    );
    expect(counts).toEqual([2, failing.disturbances.length, failing.replies.length, failing.findings.length]);
    expect(await page.getAttribute('.pin[aria-current=true]', 'aria-label')).toContain('time_to_yield');
    expect(troubles).toEqual([]);
  });

  it('plays a moment on a click on its pin, and the failures in turn on N', async () => {
    const { page } = await openReport();
    await page.keyboard.press('n');
    expect(await playedFrom(page, 1)).toBeCloseTo(leadIn(failing.findings[0]), 2);
    await page.keyboard.press('n');
    expect(await playedFrom(page, 2)).toBeCloseTo(leadIn(failing.findings[1]), 2);
    await page.locator('.pin').first().click();
    expect(await playedFrom(page, 3)).toBeCloseTo(leadIn(failing.findings[0]), 2);
  });

  it('holds audio that lines up with call.wav to 5 ms', async () => {
    const { page } = await openReport();
    const heardAtS = await page.evaluate(async () => {
      const bytes = Uint8Array.from(atob(document.querySelector('audio').src.split(',')[1]), (c) =>
        c.charCodeAt(0),
      );
      const audio = await new OfflineAudioContext(2, 1, 16_000).decodeAudioData(bytes.buffer);
      return audio.getChannelData(0).findIndex((sample) => Math.abs(sample) > 0.08) / 16_000;
    });
    const caller = channelOf(ownWavSamples(readFileSync(join(folder, failing.recording))), 0);
    expect(heardAtS - MP3_DELAY_S).toBeCloseTo(
      caller.findIndex((sample) => Math.abs(sample) > 0.08 * 32_768) / 16_000,
      2,
    );
  });

  it('shows hostile text as text', async () => {
    const { page } = await openReport();
    expect(await page.textContent('.row.agent span')).toBe(HOSTILE);
    expect([await page.locator('img').count(), await page.evaluate(() => window.ran)]).toEqual([
      0,
      undefined,
    ]);
  });
});
