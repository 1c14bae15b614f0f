import { expect, it } from 'vitest';
import { readResults } from '../support/cli.js';
import { healthy, liveProject, run, serve } from '../support/live.js';
import { CHROMIUM, describeWith, launchChromium } from '../support/peers.js';
import { openReport } from '../support/report-page.js';

describeWith('Chromium', CHROMIUM, 'callback load', () => {
  it('stops at the level that an agent refuses, and charts it', async (test) => {
    let liveCount = 0;
    const url = await serve(test, (socket) => {
      socket.on('close', () => liveCount--);
      if (++liveCount > 2) socket.close(1013);
      else healthy(socket);
    });
    const { code, output, out } = await run(
      ['load', 'scenarios', '--agent', url, '--levels', '2,3,50'],
      liveProject(),
    );
    expect([code, readResults(out).load], output).toMatchObject([
      1,
      { breaks_at: 3, holds_at: 2, levels: [{ peak: 2, verdict: 'pass' }, { dropped: 1 }] },
    ]);
    expect(output).toMatch(/Breaks at 3 calls at once \(refused or dropped calls\); holds at 2/);

    const browser = await launchChromium();
    test.onTestFinished(() => browser.close());
    const { page, troubles } = await openReport(browser, out);
    expect(await page.locator('svg[role=img]').count()).toBe(3);
    await page.locator('.levels button').last().click();
    expect([await page.locator('.banner').textContent(), troubles]).toEqual([
      expect.stringMatching(/refused or dropped 1 of 3/),
      [],
    ]);
  });
});
