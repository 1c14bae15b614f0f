import { isDeepStrictEqual } from 'node:util';
import { BUGGY_FAILURES } from '../test/support/buggy-failures.js';
import { callback, failedChecks, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';

const RUNS = 10;

async function wrongRuns(agent, firstSeed, isRight) {
  let wrong = 0;
  for (let seed = firstSeed; seed < firstSeed + RUNS; seed++) {
    const out = makeProject();
    const args = ['run', 'scenarios/chaos', '--agent', agent, '--seed', String(seed), '--out', out];
    const { code, output } = await callback(args, { cwd: REPOSITORY });
    if (isRight(code, readResults(out))) continue;
    wrong++;
    console.error(output);
  }
  return wrong;
}

export default async function verdicts({ seed }) {
  const rightReasons = ({ scenarios }) =>
    isDeepStrictEqual(
      Object.fromEntries(scenarios.map((scenario) => [scenario.id, failedChecks(scenario)])),
      BUGGY_FAILURES,
    );
  const good = await wrongRuns('restaurant', seed, (code) => code === 0);
  const buggy = await wrongRuns(
    'restaurant-buggy',
    seed,
    (code, results) => code === 1 && rightReasons(results),
  );
  const detail = `${RUNS} runs, each with another seed`;
  return [
    { name: 'chaos suite: good agent did not exit 0', value: good, atMost: 0, detail },
    { name: 'chaos suite: buggy agent not failed for exactly its bugs', value: buggy, atMost: 0, detail },
  ];
}
