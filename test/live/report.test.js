import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { channelOf } from '../../src/audio/pcm.ts';
import { ownWavSamples } from '../../src/audio/wav.ts';
import { quantile } from '../../src/core/quantile.ts';
import { htmlReport } from '../../src/report/html.ts';
import { callback, makeProject, REPOSITORY, readResults } from '../support/cli.js';
import { CHROMIUM, describeWith, launchChromium, onPath } from '../support/peers.js';
import { openReport } from '../support/report-page.js';
import { STORED_RUN } from '../support/stored.js';

const HOSTILE = '</script><img src=x onerror="window.ran=1"><!-- ]]> & \u001b[31m $& \u0000';
const REVIEW = {
  check: 'fact',
  verdict: 'review',
  call: 'unsure--t1',
  at_s: 2.5,
  end_s: 3,
  message: HOSTILE,
};

let folder;
let failing;

// A stored run with a passing call put first, and hostile text wherever an agent's words can reach.
beforeAll(async () => {
  folder = makeProject();
  cpSync(STORED_RUN, folder, { recursive: true });
  const results = readResults(folder);
  [failing] = results.calls;
  failing.speech.agent[0].text = HOSTILE;
  for (const { findings } of [failing, results.scenarios[0]]) findings[0].message += HOSTILE;
  const fine = { verdict: 'pass', findings: [] };
  results.calls.unshift({ ...failing, ...fine, id: 'fine--t1', scenario: 'fine' });
  results.scenarios.unshift({ ...results.scenarios[0], ...fine, id: 'fine' });
  results.scenarios.push({ ...results.scenarios[0], id: 'lost', verdict: 'not_run', reason: HOSTILE });
  const unsure = { verdict: 'review', findings: [REVIEW] };
  results.calls.push({ ...failing, ...unsure, id: REVIEW.call, scenario: 'unsure' });
  results.scenarios.push({ ...results.scenarios[0], ...unsure, id: 'unsure' });
  cpSync(join(folder, 'calls', failing.id), join(folder, 'calls', REVIEW.call), { recursive: true });
  const baseline = JSON.parse(
    readFileSync(join(REPOSITORY, 'test', 'stored-baselines', 'format-1.json'), 'utf8'),
  );
  baseline.scenarios[0].id = failing.scenario;
  writeFileSync(join(folder, 'baseline.json'), JSON.stringify({ ...baseline, min_effect: {} }));
  writeFileSync(join(folder, 'results.json'), JSON.stringify(results));
  await callback(['report', folder], { cwd: folder });
});

describeWith('xmllint', onPath('xmllint'), 'junit.xml', () => {
  it('is well-formed whatever the text, with the counts and attributes that CI servers read', () => {
    const query = (xpath) =>
      spawnSync('xmllint', ['--xpath', xpath, join(folder, 'junit.xml')], { encoding: 'utf8' }).stdout.trim();
    expect(query('concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)')).toBe('411');
    expect(query('count(//testcase[@name and @classname and @time])')).toBe('4');
    expect(query('string(//failure/@type)')).toBe('time_to_yield');
    expect(query('string(//failure)')).toMatch(/<img src=x.*Replay: callback replay/s);
  });
});

describeWith('Chromium', CHROMIUM, 'report.html', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser.close());

  const open = (options) => openReport(browser, folder, { durationS: failing.duration_s, ...options });
  const playheadS = (page) => page.evaluate(() => window.playheadS());
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  /** Where the sound began, which does not depend on how fast this test runs. */
  const playedFromS = async (page) => {
    await button(page, 'Pause').waitFor();
    return Number(new URLSearchParams(new URL(page.url()).hash.slice(1)).get('t'));
  };

  it('opens on what broke, with all of it on the first screen, and asks for nothing', async () => {
    const { page, troubles } = await open();
    expect(await page.textContent('header')).toMatch(/FAIL.*time_to_yield 1 call/);
    expect(await page.textContent('main h2')).toContain(failing.id);
    expect(await page.textContent('.banner')).toContain(failing.findings[0].message);
    const counts = await Promise.all(
      ['.wave polygon', '.marker', '.latency', '.pin'].map((part) => page.locator(part).count()),
    );
    expect(counts).toEqual([2, failing.disturbances.length, failing.replies.length, failing.findings.length]);
    const { y, height } = await page.locator('.timeline').boundingBox();
    expect(y + height).toBeLessThan(page.viewportSize().height);
    await button(page, 'Hear it').click();
    await page.waitForFunction((atS) => window.playheadS() > atS, failing.findings[0].at_s - 0.8);
    expect(troubles).toEqual([]);
  });

  it('plays the failures in turn on N and P, a pin or a line on a click, and stops on the space bar', async () => {
    const { page } = await open();
    for (const [key, index] of [
      ['n', 0],
      ['n', 1],
      ['p', 0],
    ]) {
      await page.keyboard.press(key);
      await page.locator('.banner b', { hasText: failing.findings[index].check }).waitFor();
      expect(await playedFromS(page)).toBeCloseTo(failing.findings[index].at_s - 1, 1);
    }
    await page.keyboard.press(' ');
    await button(page, 'Play').waitFor();
    await page.locator('.pin').last().click();
    expect(await playedFromS(page)).toBeCloseTo(failing.findings[1].at_s - 1, 1);
    await page.locator('.row.caller').last().click();
    expect(await playedFromS(page)).toBeCloseTo(failing.speech.caller.at(-1).start_s, 1);
    await page.locator('.row.agent[aria-current=true]', { hasText: '12.02 s' }).waitFor();
  });

  it.each([0, 10.2])('keeps the playhead within 20 ms of the sound, played from %f s', async (fromS) => {
    const { page } = await open({ bypassCSP: true, hash: `#call=${failing.id}&t=${fromS}` });
    await button(page, 'Play').click();
    await page.waitForFunction(
      () => window.heard.loudAtS.length > 0 && window.heard.playheadLeadsS.length > 40,
    );
    const { loudAtS, playheadLeadsS } = await page.evaluate(() => window.heard);
    const caller = channelOf(ownWavSamples(readFileSync(join(folder, failing.recording))), 0);
    const loudS =
      caller.findIndex((sample, i) => i > fromS * 16_000 && Math.abs(sample) > 0.075 * 32_768) / 16_000;
    expect(Math.abs(loudAtS[0] + quantile(playheadLeadsS.slice(-20), 0.5) - loudS)).toBeLessThan(0.02);
  });

  it('mutes one side, and still plays the other', async () => {
    const { page } = await open({ bypassCSP: true, hash: `#call=${failing.id}&t=0` });
    await button(page, 'Mute caller').click();
    await button(page, 'Play').click();
    await page.waitForFunction(() => window.heard.loudAtS.length > 0);
    const { loudAtS, playheadLeadsS } = await page.evaluate(() => window.heard);
    expect(loudAtS[0] + playheadLeadsS.at(-1)).toBeGreaterThan(failing.speech.agent[0].start_s - 0.2);
  });

  it('zooms in on the playhead, seeks on a click there, and gives a link that opens that moment', async () => {
    const { page } = await open({
      hash: `#call=${failing.id}&t=12`,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    for (const key of '+++') await page.keyboard.press(key);
    const [tracks, scroller] = [page.locator('.tracks'), page.locator('.scroller')];
    await expect
      .poll(async () => (await tracks.boundingBox()).width / (await scroller.boundingBox()).width)
      .toBeCloseTo(8, 1);
    const { x, y } = await page.locator('.playhead').boundingBox();
    await page.mouse.click(x - (await tracks.boundingBox()).width / failing.duration_s, y + 100);
    await expect.poll(() => playheadS(page)).toBeCloseTo(11, 1);
    await button(page, 'Copy link').click();
    await button(page, 'Copied').waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.goto('about:blank');
    await page.goto(link);
    expect(await playheadS(page)).toBeCloseTo(11, 1);
    await button(page, 'Copy command').click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(/^npx callback replay barge-in--t1 --run 2027/);
  });

  it('filters by verdict, scenario and check', async () => {
    const { page } = await open();
    for (const [name, value, id] of [
      ['verdict', 'pass', 'fine--t1'],
      ['scenario', 'unsure', 'unsure--t1'],
      ['check', 'talk_over', failing.id],
    ]) {
      await page.selectOption(`[aria-label="Filter by ${name}"]`, value);
      await expect.poll(() => page.locator('nav .call').allTextContents()).toEqual([` ${id}`]);
      expect(await page.textContent('main h2')).toContain(id);
      await page.selectOption(`[aria-label="Filter by ${name}"]`, '');
    }
  });

  it('plays a clip to review up to its end, and shows latency against the limit and the baseline', async () => {
    const { page } = await open({ hash: '#view=review' });
    await button(page, 'Play clip').click();
    await expect
      .poll(() => page.url(), { timeout: 30_000 })
      .toContain(`t=${(REVIEW.end_s + 0.4).toFixed(2)}`);
    await button(page, 'Latency').click();
    const chart = page.locator('.group', { has: page.getByRole('heading', { name: 'barge-in' }) });
    expect(await chart.textContent()).toMatch(
      /Reply latency p50 0.71 s.*limit 1.50 s.*baseline, in grey: p50 0.70 s/,
    );
    await chart.locator('.bars .fail').click();
    expect(await playedFromS(page)).toBeCloseTo(failing.disturbances.at(-1).at_s - 1, 1);
  });

  it('fits a phone, follows the dark theme, and can be played with Tab and Enter', async () => {
    const { page } = await open({ viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(18, 21, 27)');
    await button(page, 'Light theme').click();
    expect(await background()).toBe('rgb(255, 255, 255)');
    while ((await page.evaluate(() => document.activeElement.textContent)) !== 'Hear it')
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await playedFromS(page)).toBeCloseTo(failing.findings[0].at_s - 1, 1);
    for (const view of ['Call', 'To review (1)', 'Latency']) {
      await button(page, view).click();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    }
  });

  it('shows hostile text as text, in every view and from a link', async () => {
    const { page, troubles } = await open({
      hash: `#call=${failing.id}&check=${encodeURIComponent(HOSTILE)}`,
    });
    expect(await page.textContent('.row.agent .words')).toBe(HOSTILE);
    await page.selectOption('[aria-label="Filter by check"]', 'fact');
    await button(page, 'To review (1)').click();
    expect(await page.textContent('.banner')).toContain(HOSTILE);
    expect([await page.locator('img').count(), await page.evaluate(() => window.ran), troubles]).toEqual([
      0,
      undefined,
      [],
    ]);
  });
});

it('keeps a page under 40 MB, with the audio of failing calls first', async () => {
  const results = readResults(folder);
  const calls = Array.from({ length: 50 }, (_, i) => ({ ...results.calls[0], id: `fine--t${i + 1}` }));
  const sizes = { peaks: 1e4, playback: 1e6 };
  const media = {
    sizeOf: async (_, kind) => sizes[kind],
    read: async (_, kind) => Buffer.alloc(sizes[kind]),
  };
  let page = '';
  for await (const piece of htmlReport({ ...results, calls: [...calls, failing] }, undefined, media))
    page += piece;
  const ids = [...page.matchAll(/id="playback-([\w-]+)"/g)].map(([, id]) => id);
  expect([page.length < 40e6, ids[0], ids.length]).toEqual([true, failing.id, 28]);
});
