// Its name starts it early, as it mostly waits.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callback, readResults, startCallback } from '../support/cli.js';
import { allText, healthy, liveProject, serve } from '../support/live.js';
import { CHROMIUM, describeWith, launchChromium } from '../support/peers.js';
import { openReport } from '../support/report-page.js';

describeWith('Chromium', CHROMIUM, 'callback hunt', () => {
  it('is resumed after Ctrl-C, writes a file for its bug, and plays the failing cell', async (test) => {
    const callIds = [];
    const url = await serve(test, (socket, { headers }) => {
      const callId = headers['x-callback-call-id'];
      callIds.push(callId);
      // It stands for a race that the first disturbed call happens to hit.
      healthy(socket, callId.startsWith('clean') ? {} : { hangUpAtTurn: 1 });
    });
    const [cwd, agent] = [liveProject(), `${url}/?token=s3cret-value`];
    const flags = '--check early_hangup --max-calls 12 --trials 2 --concurrency 2 --out out'.split(' ');
    const first = startCallback(['hunt', 'scenarios', '--agent', agent, ...flags], { cwd });
    await first.printed(/at most 12 calls and 60 minutes.*clean calls have/s);
    first.child.kill('SIGINT');
    expect(await first.finished).toMatchObject({ code: 2, output: expect.stringMatching(/hunt --resume/) });

    expect((await callback(['hunt', '--resume'], { cwd })).output).toMatch(/Give the full URL with --agent/);
    const { code, output } = await callback(['hunt', '--resume', '--agent', agent], { cwd });
    const { hunt, calls } = readResults(cwd, 'out');
    expect([code, hunt.bugs], output).toMatchObject([1, [{ check: 'early_hangup', failed: 2, trials: 2 }]]);
    expect([callIds.length, calls.length].every((count) => count <= 12)).toBe(true);
    expect(callIds).toEqual([...new Set(callIds)]);
    expect(callIds.filter((id) => id.startsWith('clean'))).toHaveLength(2);
    expect(readFileSync(join(cwd, 'out', hunt.bugs[0].file), 'utf8')).toMatch(/2 of 2 calls/);
    expect(readdirSync(join(cwd, 'out', 'found', 'audio'))).toHaveLength(1);
    expect((await callback(['validate', 'out/found'], { cwd })).code).toBe(0);
    expect(allText(join(cwd, 'out'))).not.toMatch(/s3cret/);

    const browser = await launchChromium();
    test.onTestFinished(() => browser.close());
    const { page, troubles } = await openReport(browser, join(cwd, 'out'));
    await page.locator('.cell').first().click();
    await page.getByRole('button', { name: 'Stop' }).waitFor();
    await page.locator('.banner').getByRole('button', { name: 'Open call' }).click();
    expect([await page.locator('.banner').textContent(), troubles]).toEqual([
      expect.stringMatching(/early_hangup/),
      [],
    ]);
  });
});

it.each([
  [['--check', 'dead-aire'], /Did you mean "dead_air"/],
  [['--margins', 'pause'], /Did you mean "pause_s"/],
  [['--baseline', 'main'], /Add --margins/],
  [['--resume'], /There is no hunt/],
  [['--shard', '1/2'], /its own --seed/],
])('refuses hunt %j before it dials', async (flags, message) => {
  const finished = await callback(['hunt', '--agent', 'ws://127.0.0.1:1', ...flags], { cwd: liveProject() });
  expect(finished).toMatchObject({ code: 2, output: expect.stringMatching(message) });
});
