import PQueue from 'p-queue';
import { CHECKS } from '../analysis/checks/index.ts';
import type { CallRecord } from '../core/heard.ts';
import { limitsSchema } from '../core/limits.ts';
import { controlIds } from '../core/plan.ts';
import type { Plugins } from '../core/plugins.ts';
import type { CallResult, Results } from '../core/results.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { THREAD_COUNT } from './cores.ts';
import type { PlannedCall } from './ledger.ts';
import type { Recordings } from './recordings.ts';

/** The calls that a run has on disk, with its control calls. */
export function storedCallIds(run: RunFolder, { calls, scenarios }: Results): string[] {
  const ids = [...calls.map(({ id }) => id), ...scenarios.flatMap(({ id }) => controlIds(id))];
  return ids.filter((id) => run.has(id, 'plan'));
}

/** Listens to the call only if a crash came before that. */
export async function storedRecord(run: RunFolder, id: string, recordings: Recordings): Promise<CallRecord> {
  const [plan, events, state] = await Promise.all([run.readPlan(id), run.readEvents(id), run.readState(id)]);
  if (run.has(id, 'heard'))
    return { plan, events, state, heard: await run.readHeard(id), opinion: await run.readOpinion(id) };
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
export function plannedIn({ calls, scenarios }: Results): (PlannedCall & CallResult)[] {
  const limits = new Map(scenarios.map(({ id, limits: saved }) => [id, limitsSchema.parse(saved)]));
  return calls.map((call) => ({ ...call, limits: limits.get(call.scenario)! }));
}

/** The user's own checks that found something in a run, and cannot be made again here. */
export function checksNotAtHand({ calls }: Results, plugins: Plugins | undefined): string[] {
  const checks = new Set(calls.flatMap(({ findings }) => findings.map(({ check }) => check)));
  return [...checks].filter(
    (check) => check !== 'not_applicable' && !Object.hasOwn({ ...CHECKS, ...plugins?.checks }, check),
  );
}
