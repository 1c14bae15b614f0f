import { join } from 'node:path';
import { expect, it } from 'vitest';
import { makeProject } from '../support/cli.js';
import { KNOWN_SPEECH_WAV } from '../support/known-speech.js';
import { serveAgent } from '../support/live.js';
import { CHROMIUM, describeWith, launchChromium } from '../support/peers.js';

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
