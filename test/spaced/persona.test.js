import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { makeProject, REPOSITORY, readResults } from '../support/cli.js';
import { allText, run } from '../support/live.js';
import { booking, isForJudge, judging, serveModel } from '../support/models.js';

it("a persona on Gemini's SDK completes a booking with the reference agent", async (test) => {
  const answer = (request) =>
    isForJudge(request) ? judging(request, () => ({ quote: 'is that right' })) : booking(request);
  const { url } = await serveModel(test, answer);
  const cwd = makeProject({
    'callback.yaml': {
      cache_dir: join(REPOSITORY, '.callback', 'cache'),
      providers: { llm: { name: 'gemini', base_url: url } },
    },
    '.env': 'GEMINI_API_KEY=a-key-to-keep-secret',
    'scenarios/book.yaml': readFileSync(join(REPOSITORY, 'examples/persona/book.yaml')),
  });
  const { code, output, out } = await run(['run', '--agent', 'demo-good', '--profile', 'relaxed'], cwd);
  const [call] = readResults(out).calls;
  expect([code, call.metrics], output).toMatchObject([0, { task_success_rate: 1, goals_met: 1 }]);
  expect(call.opinion.criteria[0].quote).toMatch(/is that right/i);
  expect(allText(out) + allText(join(cwd, '.callback')) + output).not.toContain('a-key-to-keep-secret');
});
