// It also fills the cache, so that the tests which need a quiet processor have nothing to synthesise.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { planWork } from '../../dist/src/runner/jobs.js';
import { Studio } from '../../dist/src/runner/studio.js';
import { loadProject } from '../../dist/src/scenario/project.js';
import { loadScenarios } from '../../dist/src/scenario/scenarios.js';
import { CallerVoice } from '../../dist/src/speech/caller-voice.js';
import { ClipCache } from '../../dist/src/speech/clip-cache.js';
import { makeProject, REPOSITORY } from '../support/cli.js';

const project = loadProject(join(REPOSITORY, 'callback.yaml'), process.env, []);

async function render({ onTestFinished }, paths) {
  const cache = new ClipCache(project.cacheDir);
  const voice = new CallerVoice(cache, { env: process.env });
  onTestFinished(() => voice.close());
  const problems = [];
  const { jobs } = planWork(loadScenarios(paths, project, problems), project, {
    agent: 'restaurant',
    seed: 0,
  });
  expect(problems).toEqual([]);
  const studio = new Studio(voice, cache);
  return (await Promise.all(jobs.map((job) => job.render(studio)))).flatMap((clips) => [...clips]);
}

it('every line of the shipped chaos scenarios is spoken, with no silence at its ends', async (test) => {
  const clips = await render(
    test,
    ['scenarios/chaos', 'scenarios/restaurant/book.yaml'].map((path) => join(REPOSITORY, path)),
  );
  const lines = clips.filter(([key]) => key.startsWith('say:'));
  expect(lines.length).toBeGreaterThan(15);
  for (const [key, { voiced, samples }] of lines) {
    expect([voiced[0].start_s, samples.length / 16_000 - voiced.at(-1).end_s], key).toEqual([
      expect.closeTo(0, 1),
      expect.closeTo(0, 1),
    ]);
  }
});

it('a pause is as long as asked, and a cough as loud', async (test) => {
  const events = [{ pause: { turn: 1, duration_s: 1.2 } }, { cough: { turn: 1, level_db: -10 } }];
  const folder = makeProject({ 'a.yaml': { caller: { script: ['Four two'] }, chaos: { events } } });
  const clips = (await render(test, [folder])).map(([, clip]) => clip);
  const [{ voiced, power }, cough] = [clips[0], clips.at(-1)];
  expect(voiced[1].start_s - voiced[0].end_s).toBeCloseTo(1.2, 1);
  expect(10 * Math.log10(cough.power / power)).toBeCloseTo(-10, 0);
});
