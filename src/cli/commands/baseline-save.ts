import { baselineFrom } from '../../analysis/statistics/measures.ts';
import { CallbackError } from '../../core/errors.ts';
import type { Results } from '../../core/results.ts';
import { plural, printable } from '../../core/text.ts';
import { shownPath } from '../../files.ts';
import { type ConfigFlag, validProject } from '../../scenario/open-project.ts';
import { Baselines } from '../../store/baselines.ts';
import { Runs } from '../../store/runs.ts';
import { colors, command } from '../terminal.ts';

const ENOUGH_TRIALS = 5;

/** All else that the baseline holds is kept, as no hunt measures it. */
async function saveMargins(name: string, results: Results, baselines: Baselines): Promise<number> {
  const { scenario, margins } = results.hunt!;
  const runId = printable(results.run_id);
  const measured = margins.filter(({ verdict }) => verdict !== 'not_run');
  if (measured.length === 0)
    throw new CallbackError(
      `The run ${runId} is a hunt that measured no margin, so it cannot be a baseline.`,
      'Hunt with --margins, or choose another run with --run.',
    );
  const saved = (await baselines.readable(name)) ?? { ...baselineFrom(name, results), scenarios: [] };
  const others = saved.margins?.filter(
    (old) => old.scenario !== scenario || !measured.some((one) => one.name === old.name),
  );
  const own = measured.map((one) => ({ scenario, name: one.name, value: one.value, range: one.range }));
  const path = await baselines.save({ ...saved, margins: [...(others ?? []), ...own] });
  console.log(`Saved ${plural(own.length, 'margin')} of run ${runId} to ${shownPath(path)}`);
  console.log(`Commit it, and compare with: ${command} hunt --margins --baseline ${name}`);
  return 0;
}

export default async function baselineSave(
  name: string,
  flags: ConfigFlag & { run?: string },
): Promise<number> {
  const { runsDir, baselineDir } = validProject(flags);
  const results = await (await new Runs(runsDir).find(flags.run)).readResults();
  const runId = printable(results.run_id);
  if (results.shard)
    throw new CallbackError(
      `The run ${runId} is only one shard, so it cannot be a baseline.`,
      'Save the run that `callback merge` makes.',
    );
  const baselines = new Baselines(baselineDir);
  if (results.hunt) return saveMargins(name, results, baselines);
  const baseline = baselineFrom(name, results);
  const unmeasured = results.scenarios.filter(
    ({ id }) => !baseline.scenarios.some((saved) => saved.id === id),
  );
  // A baseline with a scenario missing would replace one that has it, and leave that scenario unguarded.
  if (unmeasured.length > 0 || !results.complete) {
    const cause = results.complete
      ? `measured nothing in ${printable(unmeasured.map(({ id }) => id).join(', '), 300)}`
      : 'did not finish';
    throw new CallbackError(
      `The run ${runId} ${cause}, so it cannot be a baseline.`,
      'Run again, or choose another with --run.',
    );
  }

  const path = await baselines.save({ ...baseline, margins: (await baselines.readable(name))?.margins });
  console.log(`Saved ${plural(baseline.scenarios.length, 'scenario')} of run ${runId} to ${shownPath(path)}`);
  if (results.verdict === 'fail')
    console.log(colors.yellow('That run failed, so its faults will not count as regressions.'));
  if (baseline.scenarios.some(({ calls }) => calls.length < ENOUGH_TRIALS)) {
    console.log(
      colors.yellow(
        `With fewer than ${ENOUGH_TRIALS} trials a scenario, only a large regression can be told from chance.`,
      ),
    );
  }
  console.log(`Commit it, and compare with: ${command} run --baseline ${name}`);
  return 0;
}
