import type { CallRecord } from '../core/heard.ts';
import { limitsSchema } from '../core/limits.ts';
import { controlIds } from '../core/plan.ts';
import type { Results } from '../core/results.ts';
import type { FetchOptions } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Ledger } from './ledger.ts';
import { writeReports } from './outputs.ts';
import { Recordings } from './recordings.ts';

/** The calls that a run has on disk, with its control calls. */
export function storedCallIds(run: RunFolder, { calls, scenarios }: Results): string[] {
  const ids = [...calls.map(({ id }) => id), ...scenarios.flatMap(({ id }) => controlIds(id))];
  return ids.filter((id) => run.has(id, 'plan'));
}

/** Listens to the call only if a crash came before that. */
export async function storedRecord(run: RunFolder, id: string, recordings: Recordings): Promise<CallRecord> {
  const [plan, events, state] = await Promise.all([run.readPlan(id), run.readEvents(id), run.readState(id)]);
  if (run.has(id, 'heard')) return { plan, events, state, heard: await run.readHeard(id) };
  return recordings.withReadings(run, {
    plan,
    events,
    state,
    heard: await recordings.listen(run, plan, events),
  });
}

/** Judges the calls that a crashed run left on disk. */
async function recover(run: RunFolder, saved: Results, recordings: Recordings): Promise<Results> {
  const limits = new Map(
    saved.scenarios.map((scenario) => [scenario.id, limitsSchema.parse(scenario.limits)]),
  );
  const { run_id, callback_version, started_at, notices } = saved;
  const planned = saved.calls.map((call) => ({ ...call, limits: limits.get(call.scenario)! }));
  const ledger = new Ledger(
    { run_id, callback_version, started_at, notices },
    planned,
    await run.readYardstick(),
  );
  for (const id of storedCallIds(run, saved)) ledger.add(await storedRecord(run, id, recordings));
  const results = ledger.results(false);
  await run.writeResults(results);
  return results;
}

/** Writes a run's reports again from its folder. The verdicts of a complete run stay as they were. */
export async function rebuildReports(run: RunFolder, fetchOptions: FetchOptions): Promise<Results> {
  const recordings = new Recordings(fetchOptions);
  try {
    const saved = await run.readResults();
    const results = saved.complete ? saved : await recover(run, saved, recordings);
    for (const { id } of results.calls) await recordings.ensureMedia(run, id);
    await writeReports(run, results);
    return results;
  } finally {
    await recordings.close();
  }
}
