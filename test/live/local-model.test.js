import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callback, makeProject, readEvents, readResults } from '../support/cli.js';
import { serve } from '../support/live.js';
import { LOCAL_MODEL_NEEDS, serveModel, startLocalModel } from '../support/models.js';
import { CHROMIUM, describeUnless, launchChromium } from '../support/peers.js';
import { openReport } from '../support/report-page.js';

describeUnless(LOCAL_MODEL_NEEDS ?? (CHROMIUM ? undefined : 'Chromium'), 'a real, weak model', () => {
  it('holds a call to its end, scores it, and is not needed to replay it', async (test) => {
    const [model, voice] = await Promise.all([startLocalModel(), serveModel(test, () => '')]);
    test.onTestFinished(model.stop);
    const cwd = makeProject({
      'callback.yaml': { providers: { llm: model.provider, tts: voice.provider }, profile: 'relaxed' },
      'scenarios/one.yaml': {
        agent: await serve(test),
        caller: { persona: 'A diner who wants a table', max_turns: 2 },
      },
    });
    const first = await callback(['run', '--out', 'first'], { cwd });
    const [call] = readResults(cwd, 'first').calls;
    expect(readEvents(join(cwd, 'first'), call.id).at(-1).reason, first.output).toBe('script_done');
    expect(call.opinion?.criteria, first.output).toMatchObject([
      { kind: 'satisfaction', score: expect.any(Number) },
    ]);
    expect(voice.requests.map(({ body }) => body.input)).toContain(call.speech.caller[0].text);

    await model.stop();
    const second = await callback(['run', '--replay', '--out', 'second'], { cwd });
    const saidIn = ({ speech }) => speech.caller.map(({ text }) => text);
    expect(saidIn(readResults(cwd, 'second').calls[0]), second.output).toEqual(saidIn(call));
    expect(second.output).not.toMatch(/Models were sent/);

    const browser = await launchChromium();
    test.onTestFinished(() => browser.close());
    const { page, troubles } = await openReport(browser, join(cwd, 'first'));
    expect([await page.locator('.criteria').textContent(), troubles]).toEqual([
      expect.stringMatching(/satisfaction/),
      [],
    ]);
  });
});
