import { CallbackError } from '../core/errors.ts';
import { controlIds, isControl, type Plan } from '../core/plan.ts';
import { shownPath } from '../files.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { FoundShard } from './find-shards.ts';
import { encodeFindings, hearSuspects } from './follow-up.ts';
import { lastingNotices } from './notices.ts';
import { Recordings } from './recordings.ts';
import type { RunOptions } from './run-options.ts';
import { closeRun, type FinishedRun, openRun } from './run-record.ts';
import { undealt } from './shard.ts';
import { checksNotAtHand, eachCall, plannedIn, storedCallIds, storedRecord } from './stored-calls.ts';

/** Shards number their control calls alike. Each distinct one gets a number of its own here, as far as those go. */
function renumberer(): (plan: Plan) => string | undefined {
  const seen = new Map<string, string[]>();
  return ({ scenario, script, chaos }) => {
    const [kinds, kind] = [seen.get(scenario) ?? [], JSON.stringify([script, chaos])];
    if (kinds.includes(kind)) return undefined;
    seen.set(scenario, [...kinds, kind]);
    return controlIds(scenario)[kinds.length];
  };
}

/** Resolves to the ids that the calls have in `merged`. */
async function gather(shards: readonly FoundShard[], merged: RunFolder): Promise<string[]> {
  const renumber = renumberer();
  const ids: string[] = [];
  for (const { folder, results } of shards) {
    await folder.copyExtrasTo(merged, `shard-${results.shard.index}`);
    const stored = storedCallIds(folder, results);
    const trials = stored.filter((id) => !isControl(id));
    await eachCall(trials, (id) => folder.copyCallTo(merged, id));
    ids.push(...trials);
    for (const oldId of stored.filter(isControl)) {
      const plan = await folder.readPlan(oldId);
      const id = renumber(plan);
      if (id === undefined) continue;
      await folder.copyCallTo(merged, oldId, id);
      await merged.writePlan({ ...plan, id });
      ids.push(id);
    }
  }
  return ids;
}

function refuseUnmergeable(shards: readonly FoundShard[], { plugins, outDir }: RunOptions): void {
  const lost = [...new Set(shards.flatMap(({ results }) => checksNotAtHand(results, plugins)))];
  if (lost.length > 0)
    throw new CallbackError(
      `The shards have findings from your own checks: ${lost.join(', ')}.`,
      "Give those checks to the library's merge().",
    );
  if (outDir !== undefined && shards.some(({ folder }) => shownPath(folder.path) === shownPath(outDir)))
    throw new CallbackError(`${outDir} is one of the shards.`, 'Give --out a new folder.');
}

/** Copies the shards' calls into a new run, and judges them together, as one run would have. */
export async function merge(shards: readonly FoundShard[], options: RunOptions): Promise<FinishedRun> {
  const { project, signal, observer } = options;
  refuseUnmergeable(shards, options);
  const planned = undealt(shards.map(({ results }) => plannedIn(results)));
  const notices = [
    ...shards.flatMap(({ results }) => lastingNotices(results.notices)),
    `Merged from ${shards.length} shards: ${shards.map(({ results }) => results.run_id).join(', ')}.`,
  ];
  const run = await openRun(
    { planned, notices, yardstick: await shards[0]!.folder.readYardstick() },
    options,
  );
  const { folder, ledger } = run;
  const recordings = new Recordings(
    { env: project.env, signal, onDownload: observer.download },
    planned.length,
  );
  try {
    for (const call of planned) if (call.reason) ledger.excuse(call, call.reason);
    await eachCall(await gather(shards, folder), async (id) => {
      signal.throwIfAborted();
      ledger.add(await storedRecord(folder, id, recordings));
    });
    await hearSuspects(run, recordings);
    await encodeFindings(run, recordings);
  } finally {
    await recordings.close();
  }
  return closeRun(folder, ledger.results(true));
}
