import { CallbackError, type Problem } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { packagePath } from '../../package.ts';
import { planWork } from '../../runner/jobs.ts';
import { run } from '../../runner/run.ts';
import { loadScenarios, type Scenario } from '../../scenario/scenarios.ts';
import { whyUncallable } from '../../scenario/targets.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { type ConfigFlag, ownScenarioPaths, projectFor, refuseProblems } from '../load.ts';

interface RunFlags extends OutputFlags, ConfigFlag {
  agent?: string;
  builtin?: boolean;
  seed: number;
  trials?: number;
  grep?: string;
  sampleRate?: number;
  baseline?: string;
}

function matching(scenarios: Scenario[], grep: string | undefined): Scenario[] {
  let pattern: RegExp;
  try {
    pattern = new RegExp(grep ?? '', 'i');
  } catch (error) {
    throw new CallbackError(
      `--grep: ${(error as Error).message}.`,
      'Put "\\" before a bracket that is meant literally.',
    );
  }
  return scenarios.filter(({ id }) => pattern.test(id));
}

export default async function runCommand(givenPaths: string[], flags: RunFlags): Promise<number> {
  if (flags.baseline !== undefined)
    throw new CallbackError('--baseline is not supported yet.', 'Run without it.');
  const problems: Problem[] = [];
  const project = projectFor(flags, problems, givenPaths[0]);
  const paths = givenPaths.length > 0 || flags.builtin ? [...givenPaths] : ownScenarioPaths(project);
  const builtin = flags.builtin || paths.length === 0;
  if (builtin) paths.push(packagePath('suites', 'builtin'));

  const all = loadScenarios(paths, project, problems);
  const scenarios = matching(all, flags.grep);
  for (const { agent, document } of flags.agent === undefined && project.valid ? scenarios : []) {
    const problem = agent && whyUncallable(agent, project);
    if (problem) problems.push(document.problem(['agent'], problem));
  }
  refuseProblems(problems);
  if (scenarios.length === 0) {
    throw new CallbackError(
      `No scenario's id matches "${flags.grep}".`,
      `The ids are ${all.map(({ id }) => id).join(', ')}.`,
    );
  }

  const work = planWork(scenarios, project, { ...flags, sampleRateHz: flags.sampleRate });
  const callCount = work.jobs.reduce((count, { drafts }) => count + drafts.length, 0);
  const agents = new Set(work.jobs.map(({ target }) => target.label));
  const what = plural(scenarios.length, builtin && paths.length === 1 ? 'built-in scenario' : 'scenario');
  console.log(`Running ${what}, ${plural(callCount, 'call')}, against ${[...agents].join(', ')}`);
  const finished = await withProgress(project, flags, callCount, (options) => run(work, options));
  return conclude(finished, project, { ...flags, open: flags.open && finished.results.verdict === 'fail' });
}
