import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { describeSpeech } from '../analysis/describe.ts';
import type { CallRecord } from '../core/heard.ts';
import { limitsSchema } from '../core/limits.ts';
import { controlIds, isControl } from '../core/plan.ts';
import type { Results } from '../core/results.ts';
import type { FetchOptions } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { THREAD_COUNT } from './cores.ts';
import { Ledger, type PlannedCall } from './ledger.ts';
import { AUDIO_LATER, lastingNotices } from './notices.ts';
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
  const found = { plan, events, state, heard: await recordings.listen(run, plan, events) };
  return recordings.withReadings(run, await recordings.withWords(run, found));
}

/** Works on a run's calls a few at a time: enough to use every core, and too few to run out of files. */
export function eachCall<Outcome>(
  ids: readonly string[],
  work: (id: string) => Promise<Outcome>,
): Promise<Outcome[]> {
  return new PQueue({ concurrency: 4 * THREAD_COUNT }).addAll(ids.map((id) => () => work(id)));
}

/** The calls that a stored run had planned, whether or not they were placed. */
export function plannedIn({ calls, scenarios }: Results): PlannedCall[] {
  const limits = new Map(scenarios.map(({ id, limits: saved }) => [id, limitsSchema.parse(saved)]));
  return calls.map((call) => ({ ...call, limits: limits.get(call.scenario)! }));
}

/** Gives each call all of its words, and its report audio. */
function completeCalls(run: RunFolder, saved: Results, recordings: Recordings): Promise<CallRecord[]> {
  return eachCall(storedCallIds(run, saved), async (id) => {
    const stored = await storedRecord(run, id, recordings);
    const record = await recordings.withWords(run, stored);
    if (record.heard !== stored.heard) await run.writeHeard(id, record.heard);
    if (!isControl(id)) await recordings.ensureMedia(run, id);
    return record;
  });
}

/** Judges the calls that a crashed run left on disk. */
async function recover(run: RunFolder, saved: Results, records: readonly CallRecord[]): Promise<Results> {
  const { run_id, callback_version, started_at, shard } = saved;
  const header = { run_id, callback_version, started_at, notices: lastingNotices(saved.notices), shard };
  const ledger = new Ledger(header, plannedIn(saved), await run.readYardstick());
  for (const level of saved.load?.levels ?? []) ledger.addStage(level);
  for (const record of records) ledger.add(record);
  return ledger.results(false);
}

/** The same verdicts, with the words that were left for later. */
function withTranscripts(saved: Results, records: readonly CallRecord[]): Results {
  const heardIn = new Map(records.map(({ plan, heard }) => [plan.id, heard]));
  const calls = saved.calls.map((call) => {
    const stretches = heardIn.get(call.id)?.stretches;
    return stretches ? { ...call, speech: { ...call.speech, agent: stretches.map(describeSpeech) } } : call;
  });
  return { ...saved, calls, notices: saved.notices.filter((notice) => notice !== AUDIO_LATER) };
}

/** Writes a run's reports again from its folder. The verdicts of a complete run stay as they were. */
export async function rebuildReports(run: RunFolder, fetchOptions: FetchOptions): Promise<Results> {
  const saved = await run.readResults();
  const recordings = new Recordings(fetchOptions, saved.calls.length);
  const records = await completeCalls(run, saved, recordings).finally(() => recordings.close());
  const results = saved.complete ? withTranscripts(saved, records) : await recover(run, saved, records);
  if (!isDeepStrictEqual(results, saved)) await run.writeResults(results);
  await writeReports(run, results);
  return results;
}
