import { isDeepStrictEqual } from 'node:util';
import { describeSpeech } from '../analysis/describe.ts';
import { type CallRecord, lacksWords } from '../core/heard.ts';
import type { Results } from '../core/results.ts';
import { AUDIO_LATER } from '../report/wording.ts';
import type { FetchOptions } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Ledger } from './ledger.ts';
import { lastingNotices } from './notices.ts';
import { writeReports } from './outputs.ts';
import { Recordings } from './recordings.ts';
import { eachCall, plannedIn, storedCallIds, storedRecord } from './stored-calls.ts';

/** Gives the calls their report audio, and resolves to the records of those that lacked words or a verdict. */
async function completeCalls(run: RunFolder, saved: Results, recordings: Recordings): Promise<CallRecord[]> {
  const lacking = saved.calls.filter(
    ({ id, speech }) => lacksWords({ stretches: speech.agent }) && run.has(id, 'recording'),
  );
  const ids = saved.complete || saved.hunt ? lacking.map(({ id }) => id) : storedCallIds(run, saved);
  const records = await eachCall(ids, async (id) => {
    const stored = await storedRecord(run, id, recordings);
    const record = await recordings.withWords(run, stored);
    if (record.heard !== stored.heard) await run.writeHeard(id, record.heard);
    return record;
  });
  await eachCall(
    saved.calls.map(({ id }) => id),
    (id) => recordings.ensureMedia(run, id),
  );
  return records;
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
  // Only the hunt itself can judge its calls, when it is resumed.
  const results =
    saved.complete || saved.hunt ? withTranscripts(saved, records) : await recover(run, saved, records);
  if (!isDeepStrictEqual(results, saved)) await run.writeResults(results);
  await writeReports(run, results);
  return results;
}
