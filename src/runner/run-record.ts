import { checksWith } from '../analysis/checks/custom.ts';
import type { Yardstick } from '../core/baseline.ts';
import { explain } from '../core/errors.ts';
import type { Plugins } from '../core/plugins.ts';
import { EXIT_CODES, type Results, type Shard, worstVerdict } from '../core/results.ts';
import { VERSION } from '../package.ts';
import type { Project } from '../scenario/project.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { newRunId, Runs } from '../store/runs.ts';
import { Ledger, type PlannedCall } from './ledger.ts';
import { writeReports } from './outputs.ts';

export interface RunOutline {
  planned: PlannedCall[];
  notices: string[];
  yardstick?: Yardstick;
  shard?: Shard;
}

export interface OpenRun {
  runId: string;
  folder: RunFolder;
  ledger: Ledger;
}

export interface FinishedRun {
  results: Results;
  folder: RunFolder;
  /** Why the outputs are not all on disk. */
  writeProblem?: string;
}

/** Makes a run's folder, in which every call is `not_run` until it is judged. */
export async function openRun(
  { planned, notices, yardstick, shard }: RunOutline,
  { project, outDir, plugins }: { project: Project; outDir?: string; plugins?: Plugins },
): Promise<OpenRun> {
  const startedAt = new Date();
  const runId = newRunId(startedAt);
  const header = {
    run_id: runId,
    callback_version: VERSION,
    started_at: startedAt.toISOString(),
    notices,
    shard,
  };
  const ledger = new Ledger(header, planned, yardstick, checksWith(plugins?.checks));
  const folder = await new Runs(project.runsDir).create(runId, outDir);
  await folder.writeResults(ledger.results(false));
  if (yardstick) await folder.writeYardstick(yardstick);
  return { runId, folder, ledger };
}

/** Takes up a stored run again, with none of its calls in the ledger yet. */
export async function reopenRun(
  folder: RunFolder,
  { notices, yardstick }: Omit<RunOutline, 'planned'>,
  { plugins }: { plugins?: Plugins },
): Promise<OpenRun> {
  const { run_id, started_at } = await folder.readResults();
  const header = { run_id, callback_version: VERSION, started_at, notices };
  if (yardstick) await folder.writeYardstick(yardstick);
  return { runId: run_id, folder, ledger: new Ledger(header, [], yardstick, checksWith(plugins?.checks)) };
}

export async function closeRun(folder: RunFolder, results: Results): Promise<FinishedRun> {
  try {
    await folder.writeResults(results);
    await writeReports(folder, results);
    return { results, folder };
  } catch (error) {
    // A run whose evidence is missing must not pass.
    const verdict = worstVerdict([results.verdict, 'not_run']);
    const notices = [...results.notices, explain(error)];
    const unsaved = { ...results, verdict, exit_code: EXIT_CODES[verdict], notices };
    await folder.writeResults(unsaved).catch(() => {});
    return { results: unsaved, folder, writeProblem: explain(error) };
  }
}
