import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeProject } from './cli.js';

/** Runs in the page. It listens where the loudspeaker does, and notes the playhead against the sound's own clock. */
function tapSound() {
  const processor = `registerProcessor('tap', class extends AudioWorkletProcessor {
    process([[left = [], right = []]]) {
      const loud = left.findIndex((sample, i) => Math.abs(sample) + Math.abs(right[i]) > 0.1);
      if (loud >= 0) this.port.postMessage((currentFrame + loud) / sampleRate);
      return true;
    }
  })`;
  const heard = { loudAtS: [], playheadLeadsS: [] };
  window.heard = heard;
  window.AudioContext = class extends AudioContext {
    destination = new GainNode(this);
    tapped = this.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(processor)}`).then(() => {
      const tap = new AudioWorkletNode(this, 'tap');
      tap.port.onmessage = ({ data }) => heard.loudAtS.push(data);
      this.destination.connect(tap).connect(super.destination);
      const playhead = document.querySelector('.playhead');
      if (playhead) new MutationObserver(() => this.notePlayhead()).observe(playhead, { attributes: true });
    });

    async resume() {
      await this.tapped;
      return super.resume();
    }

    notePlayhead() {
      const { contextTime, performanceTime } = this.getOutputTimestamp();
      heard.playheadLeadsS.push(
        window.playheadS() - contextTime - (performance.now() - performanceTime) / 1000,
      );
    }
  };
}

/** Opens a run's report alone, away from its folder. `troubles` gathers its errors and any request. */
export async function openReport(browser, folder, { hash = '', durationS, ...options } = {}) {
  const alone = join(
    makeProject({ 'report.html': readFileSync(join(folder, 'report.html')) }),
    'report.html',
  );
  const page = await browser.newPage(options);
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on('request', (request) => {
    if (!request.url().startsWith('data:') && !request.isNavigationRequest()) troubles.push(request.url());
  });
  await page.addInitScript((seconds) => {
    const boxOf = (selector) => document.querySelector(selector).getBoundingClientRect();
    window.playheadS = () =>
      (seconds * (boxOf('.playhead').left - boxOf('.tracks').left)) / boxOf('.tracks').width;
  }, durationS);
  // The page's own policy would refuse the tap.
  if (options.bypassCSP) await page.addInitScript(tapSound);
  await page.goto(pathToFileURL(alone).href + hash);
  return { page, troubles };
}
