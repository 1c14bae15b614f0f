// How long a persona takes to answer when its model takes no time. Every line is new, so each is synthesised.
import { join } from 'node:path';
import { quantile } from '../dist/src/core/quantile.js';
import { callback, makeProject, readEvents } from '../test/support/cli.js';
import { booking, isForJudge, judging, serveModel } from '../test/support/models.js';

const VOICES = ['female_us_1', 'male_us_1', 'female_uk_1'];

export default async function personas() {
  const closers = [];
  const answer = (request) => (isForJudge(request) ? judging(request) : booking(request));
  const { provider } = await serveModel({ onTestFinished: (close) => closers.push(close) }, answer);
  const scenarios = VOICES.map((voice) => [
    `scenarios/${voice}.yaml`,
    { caller: { goal: 'Book a table', voice } },
  ]);
  const cwd = makeProject({
    'callback.yaml': { providers: { llm: provider } },
    ...Object.fromEntries(scenarios),
  });
  await callback(['run', '--agent', 'demo-good', '--concurrency', '1', '--out', 'out'], { cwd });
  for (const close of closers) close();
  const waitsMs = VOICES.flatMap((voice) => {
    const events = readEvents(join(cwd, 'out'), `${voice}--t1`);
    const lines = events.filter(({ type, line }) => type === 'caller_speech' && line);
    const dueS = (line) =>
      events.find((event) => event.type === 'caller_thinking' && event.line === line)?.t_s;
    return lines.map(({ t_s, line }) => 1000 * (t_s - (dueS(line) ?? t_s)));
  });
  const detail = `${waitsMs.length} lines, median ${quantile(waitsMs, 0.5).toFixed(0)}`;
  return [
    { name: 'persona: from due to speaking, at most (ms)', value: Math.max(...waitsMs), atMost: 700, detail },
  ];
}
