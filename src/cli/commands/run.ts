import { CallbackError, type Problem } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { packagePath } from '../../package.ts';
import { compareWith } from '../../runner/compare-with.ts';
import { planWork, type Selection } from '../../runner/jobs.ts';
import { run } from '../../runner/run.ts';
import { loadScenarios } from '../../scenario/scenarios.ts';
import { whyUncallable } from '../../scenario/targets.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { type ConfigFlag, ownScenarioPaths, projectFor, refuseProblems } from '../load.ts';

interface RunFlags extends OutputFlags, ConfigFlag, Selection {
  builtin?: boolean;
  grep?: string;
  baseline?: string;
}

function patternOf(grep = ''): RegExp {
  try {
    return new RegExp(grep, 'i');
  } catch (error) {
    throw new CallbackError(
      `--grep: ${(error as Error).message}.`,
      'Put "\\" before a bracket that is meant literally.',
    );
  }
}

export default async function runCommand(givenPaths: string[], flags: RunFlags): Promise<number> {
  const problems: Problem[] = [];
  const project = projectFor(flags, problems, givenPaths[0]);
  const paths = givenPaths.length > 0 || flags.builtin ? [...givenPaths] : ownScenarioPaths(project);
  const builtin = flags.builtin || paths.length === 0;
  if (builtin) paths.push(packagePath('suites', 'builtin'));

  const pattern = patternOf(flags.grep);
  const scenarios = loadScenarios(paths, project, problems, {
    selects: (id) => pattern.test(id),
    checkAgent: (agent) =>
      flags.agent === undefined ? whyUncallable(agent, project, flags.transport) : undefined,
  });
  refuseProblems(problems);
  if (scenarios.length === 0)
    throw new CallbackError(`No scenario's id matches "${flags.grep}".`, 'Change --grep.');

  const planned = planWork(scenarios, project, flags);
  const work = flags.baseline === undefined ? planned : await compareWith(flags.baseline, planned, project);
  const callCount = work.jobs.reduce((count, { drafts }) => count + drafts.length, 0);
  const agents = new Set(
    work.jobs.map(({ target: { label, transport } }) =>
      transport === 'websocket' ? label : `${label} over ${transport}`,
    ),
  );
  const what = plural(scenarios.length, builtin && paths.length === 1 ? 'built-in scenario' : 'scenario');
  console.log(`Running ${what}, ${plural(callCount, 'call')}, against ${[...agents].join(', ')}`);
  const finished = await withProgress(project, flags, callCount, (options) => run(work, options));
  return conclude(finished, project, { ...flags, open: flags.open && finished.results.verdict === 'fail' });
}
