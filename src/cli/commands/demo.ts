import type { Problem } from '../../core/errors.ts';
import { asRun, runnerOptions } from '../../library/options.ts';
import { packagePath } from '../../package.ts';
import { planWork } from '../../runner/jobs.ts';
import { run } from '../../runner/run.ts';
import { configSchema } from '../../scenario/config-schema.ts';
import { projectFor, refuseProblems } from '../../scenario/open-project.ts';
import { loadScenarios } from '../../scenario/scenarios.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';

export default async function demo(flags: OutputFlags & { good?: boolean }): Promise<number> {
  // Of a project that happens to be here, the demo uses only the folders, so that `replay` finds its run.
  const project = { ...projectFor({}, []), config: configSchema.parse({}) };
  const problems: Problem[] = [];
  const scenarios = loadScenarios([packagePath('suites', 'demo')], project, problems);
  refuseProblems(problems);
  const work = planWork(scenarios, project, { agent: flags.good ? 'demo-good' : 'demo-buggy', seed: 0 });
  const outline = `Calling the ${flags.good ? 'healthy' : 'buggy'} restaurant agent with a barge-in and a backchannel`;
  const finished = await withProgress(async (watch) => {
    watch.observer.planned(outline, scenarios.length);
    return asRun(await run(work, runnerOptions(project, { ...flags, ...watch })), project);
  });
  return conclude(finished, flags);
}
