// An agent whose delays spread evenly over 200 ms, against baselines of itself: unchanged, and 150 ms slower.
import { between, randomStream } from '../dist/src/core/random.js';
import { callback, failedChecks, readResults } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { KNOWN_SPEECH } from '../test/support/known-speech.js';
import { LINE, liveProject } from '../test/support/projects.js';
import { answerWith } from '../test/support/socket-agent.js';

const RUNS = 20;
const RUNS_AT_ONCE = 5;
const [FASTEST_S, SPREAD_S, SLOWER_BY_S] = [0.6, 0.2, 0.15];
const SCENARIO = { trials: 5, caller: { speaks_first: true, turn_wait_s: 0.5, script: Array(4).fill(LINE) } };

/** Each run gets a new agent on a new port, as a baseline must not depend on its URL. */
async function runAgainst(cwd, extraS, random, flags) {
  const { url, close } = await listenAs('websocket', ({ socket }) => {
    const latenciesS = Array.from(
      { length: 4 },
      () => extraS + between(random, FASTEST_S, FASTEST_S + SPREAD_S),
    );
    answerWith(socket, { replies: [KNOWN_SPEECH], pacing: 'burst', latenciesS });
  });
  const { code, output } = await callback(
    ['run', '--agent', url, '--concurrency', '5', '--out', 'out', ...flags],
    { cwd },
  );
  close();
  return { code, output, failed: failedChecks(readResults(cwd, 'out').scenarios[0]) };
}

async function trial(seed, index) {
  const random = randomStream('regressions', seed, index);
  const cwd = liveProject({ 'scenarios/one.yaml': SCENARIO });
  await runAgainst(cwd, 0, random, []);
  await callback(['baseline', 'save', 'main'], { cwd });
  const slower = await runAgainst(cwd, SLOWER_BY_S, random, ['--baseline', 'main']);
  const same = await runAgainst(cwd, 0, random, ['--baseline', 'main']);
  const outcome = {
    isCaught: slower.code === 1 && String(slower.failed) === 'regression',
    isCleared: same.code === 0,
  };
  if (!outcome.isCaught || !outcome.isCleared) console.error(outcome.isCaught ? same.output : slower.output);
  return outcome;
}

export default async function regressions({ seed }) {
  const queue = Array(RUNS).keys();
  const outcomes = [];
  const lane = async () => {
    for (const index of queue) outcomes.push(await trial(seed, index));
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, lane));
  const detail = `${RUNS} runs of 5 trials, each against a baseline of its own`;
  const countNot = (key) => outcomes.filter((outcome) => !outcome[key]).length;
  return [
    { name: '150 ms slower: runs that did not exit 1', value: countNot('isCaught'), atMost: 1, detail },
    { name: 'unchanged: runs that did not exit 0', value: countNot('isCleared'), atMost: 0, detail },
  ];
}
