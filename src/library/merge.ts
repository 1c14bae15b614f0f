import type { Problem } from '../core/errors.ts';
import { findShards } from '../runner/find-shards.ts';
import { merge as mergeShards } from '../runner/merge.ts';
import { refuseProblems } from '../scenario/open-project.ts';
import { Runs } from '../store/runs.ts';
import { asRun, type OutputOptions, projectOf, type Run, runnerOptions } from './options.ts';

/** Makes one run of its shards. Each path is a shard's folder or run id, or a folder that holds shards. */
export async function merge(given: string | readonly string[], options: OutputOptions = {}): Promise<Run> {
  const problems: Problem[] = [];
  const project = projectOf(options, problems);
  refuseProblems(problems);
  const shards = await findShards([given].flat(), new Runs(project.runsDir));
  return asRun(await mergeShards(shards, runnerOptions(project, options)), project);
}
