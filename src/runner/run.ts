import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { placeCall } from '../call/live-call.ts';
import { RealClock } from '../call/real-clock.ts';
import { explain } from '../core/errors.ts';
import type { CallEvent } from '../core/events.ts';
import type { CallRecord } from '../core/heard.ts';
import { isControl, type Plan, soundKey } from '../core/plan.ts';
import { type CallResult, EXIT_CODES, type Results, worstVerdict } from '../core/results.ts';
import { VERSION } from '../package.ts';
import type { Project } from '../scenario/project.ts';
import type { DownloadProgress } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { newRunId, Runs } from '../store/runs.ts';
import type { Work } from './jobs.ts';
import { Ledger } from './ledger.ts';
import { writeReports } from './outputs.ts';
import { type ReadyCall, Rig } from './rig.ts';

/** Rewriting results.json may take at most this share of the time, however large the run. */
const SAVE_DUTY = 0.001;
/** Calls that all connect in one instant make both sides late. This also spreads their frames out. */
const DIAL_GAP_MS = 13;

export interface RunObserver {
  download(progress: DownloadProgress): void;
  preparing(): void;
  callStarted(id: string): void;
  callFinished(result: CallResult): void;
}

export interface RunOptions {
  project: Project;
  concurrency: number;
  outDir?: string;
  /** Aborting it hangs up all calls. Its reason is given as theirs. */
  signal: AbortSignal;
  observer: RunObserver;
}

export interface FinishedRun {
  results: Results;
  folder: RunFolder;
  /** Why the outputs are not all on disk. */
  writeProblem?: string;
}

/** Places the calls, judges them and writes the run folder. A fault on the way ends as `not_run`, not as a throw. */
export async function run(work: Work, options: RunOptions): Promise<FinishedRun> {
  const startedAt = new Date();
  const runId = newRunId(startedAt);
  const header = {
    run_id: runId,
    callback_version: VERSION,
    started_at: startedAt.toISOString(),
    notices: work.notices,
  };
  const ledger = new Ledger(
    header,
    work.jobs.flatMap(({ drafts }) => drafts),
  );
  const folder = await new Runs(options.project.runsDir).create(runId, options.outDir);
  await folder.writeResults(ledger.results(false));
  return new Run(runId, folder, ledger, options).execute(work);
}

class Run {
  private readonly faults = new AbortController();
  private readonly signal: AbortSignal;
  private readonly clock = new RealClock();
  private readonly rig: Rig;
  private saving: Promise<void> = Promise.resolve();
  private nextSaveMs = 0;

  constructor(
    runId: string,
    private readonly folder: RunFolder,
    private readonly ledger: Ledger,
    private readonly options: RunOptions,
  ) {
    this.signal = AbortSignal.any([options.signal, this.faults.signal]);
    setMaxListeners(0, this.signal);
    const onDownload = (progress: DownloadProgress): void => options.observer.download(progress);
    this.rig = new Rig(options.project, folder, runId, {
      signal: this.signal,
      onDownload,
      onFault: this.stop,
    });
  }

  async execute(work: Work): Promise<FinishedRun> {
    try {
      this.options.observer.preparing();
      const calls = await this.rig.prepare(work.jobs);
      await this.placeAll(calls);
      const byScenario = new Map(calls.map((call) => [call.plan.scenario, call]));
      await this.placeAll(
        this.ledger.controlPlans().map((plan) => ({ ...byScenario.get(plan.scenario)!, plan })),
      );
    } catch (error) {
      this.stop(error);
    }
    await this.rig.close().catch(this.stop);
    await this.saving;
    return this.writeOutputs(
      this.ledger.results(true, this.signal.aborted ? explain(this.signal.reason) : undefined),
    );
  }

  private readonly stop = (error: unknown): void => this.faults.abort(error);

  private async placeAll(calls: ReadyCall[]): Promise<void> {
    const queue = calls.values();
    const judging: Promise<void>[] = [];
    const lane = async (_: unknown, index: number): Promise<void> => {
      await sleep(index * DIAL_GAP_MS);
      for (const call of queue) {
        if (this.signal.aborted) return;
        const recorded = this.record(call);
        // The next call starts while this one is being listened to.
        judging.push(this.judge(call.plan, recorded));
        await recorded.catch(this.stop);
      }
    };
    await Promise.all(Array.from({ length: Math.min(this.options.concurrency, calls.length) }, lane));
    await Promise.all(judging);
  }

  private async record({ plan, clips, dial }: ReadyCall): Promise<CallEvent[]> {
    this.options.observer.callStarted(plan.id);
    const writer = this.folder.startCall(plan.id, this.stop);
    const events = await placeCall({
      plan,
      clipOf: (sound) => clips.get(soundKey(sound))!,
      clock: this.clock,
      dial,
      vad: this.rig.openVad(),
      sink: (stereo) => writer.append(stereo),
      signal: this.signal,
    });
    await writer.finish(plan, events);
    return events;
  }

  private async judge(plan: Plan, recorded: Promise<CallEvent[]>): Promise<void> {
    const { observer } = this.options;
    let record: CallRecord;
    try {
      const events = await recorded;
      record = { plan, events, heard: await this.rig.recordings.listen(this.folder, plan, events) };
    } catch (error) {
      observer.callFinished(this.ledger.excuse(plan, explain(error)));
      return;
    }
    observer.callFinished(this.ledger.add(record));
    this.saveProgress();
    await this.folder.writeHeard(plan.id, record.heard).catch(this.stop);
    if (!isControl(plan.id)) await this.rig.recordings.ensureMedia(this.folder, plan.id).catch(this.stop);
  }

  /** A call that this skips is still on disk, where `callback report` finds it after a crash. */
  private saveProgress(): void {
    const startMs = performance.now();
    if (startMs < this.nextSaveMs) return;
    const results = this.ledger.results(false);
    this.nextSaveMs = startMs + (performance.now() - startMs) / SAVE_DUTY;
    this.saving = this.saving.then(() => this.folder.writeResults(results)).catch(this.stop);
  }

  private async writeOutputs(results: Results): Promise<FinishedRun> {
    try {
      await this.folder.writeResults(results);
      await writeReports(this.folder, results);
      return { results, folder: this.folder };
    } catch (error) {
      // A run whose evidence is missing must not pass.
      const verdict = worstVerdict([results.verdict, 'not_run']);
      const unsaved = {
        ...results,
        verdict,
        exit_code: EXIT_CODES[verdict],
        notices: [...results.notices, explain(error)],
      };
      await this.folder.writeResults(unsaved).catch(this.stop);
      return { results: unsaved, folder: this.folder, writeProblem: explain(error) };
    }
  }
}
