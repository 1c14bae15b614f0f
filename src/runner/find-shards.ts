import { basename, dirname, resolve } from 'node:path';
import { CallbackError } from '../core/errors.ts';
import type { Results, Shard } from '../core/results.ts';
import { shownPath } from '../files.ts';
import { findFiles } from '../scenario/find-files.ts';
import { RUN_FILES, RunFolder } from '../store/run-folder.ts';
import { isRunId, type Runs } from '../store/runs.ts';

export interface FoundShard {
  folder: RunFolder;
  results: Results & { shard: Shard };
}

const REMEDY = 'Give the folders that `run --shard` wrote, or one folder that holds them.';

async function shardsUnder(given: string, runs: Runs): Promise<FoundShard[]> {
  const files = findFiles([isRunId(given) ? (await runs.find(given)).path : given], {
    matches: (name) => name === RUN_FILES.results,
    skips: (folder) => basename(folder) === RUN_FILES.calls,
    noun: 'run',
    remedy: REMEDY,
  });
  const shards: FoundShard[] = [];
  for (const folder of files.map((file) => new RunFolder(resolve(dirname(file))))) {
    const { shard, ...results } = await folder.readResults();
    if (shard) shards.push({ folder, results: { ...results, shard } });
  }
  if (shards.length === 0) throw new CallbackError(`${given} holds no shard of a run.`, REMEDY);
  return shards;
}

/** All the shards of one run, in order. A verdict on fewer could pass what the missing one failed. */
export async function findShards(paths: readonly string[], runs: Runs): Promise<FoundShard[]> {
  const found = (await Promise.all(paths.map((path) => shardsUnder(path, runs)))).flat();
  const shards = [...new Map(found.map((one) => [one.folder.path, one])).values()];
  const [first] = shards;
  if (!first) throw new CallbackError('There is nothing to merge.', REMEDY);
  const { count, suite } = first.results.shard;
  const byIndex = new Map<number, FoundShard>();
  for (const one of shards) {
    const { shard } = one.results;
    const both = (other: FoundShard): string =>
      `${shownPath(other.folder.path)} and ${shownPath(one.folder.path)}`;
    if (shard.count !== count || shard.suite !== suite)
      throw new CallbackError(
        `${both(first)} are not shards of one run.`,
        'Give every shard the same scenarios, seed, trials, limits, baseline and number of shards.',
      );
    const twin = byIndex.get(shard.index);
    if (twin)
      throw new CallbackError(`${both(twin)} are both shard ${shard.index}/${count}.`, 'Give only one.');
    byIndex.set(shard.index, one);
  }
  const inOrder = shards.toSorted((a, b) => a.results.shard.index - b.results.shard.index);
  const gap = inOrder.findIndex(({ results }, i) => results.shard.index !== i + 1);
  if (gap < 0 && inOrder.length === count) return inOrder;
  const missing = (gap < 0 ? inOrder.length : gap) + 1;
  throw new CallbackError(
    `Shard ${missing}/${count} is missing: only ${inOrder.length} of ${count} were given.`,
    `Add its folder, or place it with \`callback run --shard ${missing}/${count}\`.`,
  );
}
