import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { placeCall } from '../call/live-call.ts';
import { RealClock } from '../call/real-clock.ts';
import { explain } from '../core/errors.ts';
import { type CallEvent, eventsOf } from '../core/events.ts';
import type { CallRecord } from '../core/heard.ts';
import { isControl, type Plan, soundKey } from '../core/plan.ts';
import type { Plugins } from '../core/plugins.ts';
import type { CallResult } from '../core/results.ts';
import { isLoopback } from '../core/target.ts';
import type { Project } from '../scenario/project.ts';
import type { DownloadProgress } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { Work } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import { type ReadyCall, Rig } from './rig.ts';
import { closeRun, type FinishedRun, openRun } from './run-record.ts';

const USUAL_CONCURRENCY = 4;
/** Rewriting results.json may take at most this share of the time, however large the run. */
const SAVE_DUTY = 0.001;
/** Calls that all connect in one instant make both sides late. This also spreads their frames out. */
const DIAL_GAP_MS = 13;
/** Time for an agent that takes one call at a time to notice that the last has ended. */
const RECOVERY_MS = 500;
const ONE_AT_A_TIME = 'The agent turned some calls away as busy, so they were placed again, one at a time.';

export interface RunObserver {
  readonly download: (progress: DownloadProgress) => void;
  /** Told once, before any call. */
  planned(outline: string, callCount: number): void;
  preparing(): void;
  callStarted(id: string): void;
  callFinished(result: CallResult): void;
}

export interface RunOptions {
  project: Project;
  concurrency?: number;
  outDir?: string;
  /** Aborting it hangs up all calls. Its reason is given as theirs. */
  signal: AbortSignal;
  observer: RunObserver;
  plugins?: Plugins;
}

/** Places the calls, judges them and writes the run folder. A fault on the way ends as `not_run`, not as a throw. */
export async function run(work: Work, options: RunOptions): Promise<FinishedRun> {
  const planned = work.jobs.flatMap(({ drafts }) => drafts);
  const { runId, folder, ledger } = await openRun({ ...work, planned }, options);
  return new Run(runId, folder, ledger, options).execute(work);
}

/** A LiveKit call whose server and agent run here too takes a third of a core, and more while it connects. */
function usualConcurrency(calls: readonly ReadyCall[]): number {
  const isHeavy = calls.some(
    ({ connection: { target } }) => target.transport === 'livekit' && isLoopback(target.url),
  );
  return isHeavy ? Math.min(USUAL_CONCURRENCY, availableParallelism()) : USUAL_CONCURRENCY;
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
      await this.placeSpoiledAgain(calls);
      const byScenario = new Map(calls.map((call) => [call.plan.scenario, call]));
      await this.placeAll(
        this.ledger.controlPlans().map((plan) => ({ ...byScenario.get(plan.scenario)!, plan })),
      );
    } catch (error) {
      this.stop(error);
    }
    await this.rig.close().catch(this.stop);
    await this.saving;
    return closeRun(
      this.folder,
      this.ledger.results(true, this.signal.aborted ? explain(this.signal.reason) : undefined),
    );
  }

  private readonly stop = (error: unknown): void => this.faults.abort(error);

  private async placeAll(calls: ReadyCall[]): Promise<void> {
    const turnedAway = await this.placeInLanes(
      calls,
      this.options.concurrency ?? usualConcurrency(calls),
      false,
    );
    if (turnedAway.length === 0) return;
    this.ledger.notice(ONE_AT_A_TIME);
    await this.placeInLanes(turnedAway, 1, true);
  }

  /** A failure that was seen while our own frames were late proves nothing, so it gets one more try, with more room. */
  private async placeSpoiledAgain(calls: ReadyCall[]): Promise<void> {
    const ids = this.ledger.spoiledIds();
    // What the first try saved has the same ids, and would be taken for the second's.
    const spoiled = calls.filter(({ plan }) => ids.has(plan.id) && !plan.expect.state);
    if (spoiled.length === 0 || this.signal.aborted) return;
    const names = spoiled.map(({ plan }) => plan.id).join(', ');
    this.ledger.notice(`Placed again, as Callback's own frames were late the first time: ${names}.`);
    await this.placeInLanes(
      spoiled,
      Math.ceil((this.options.concurrency ?? usualConcurrency(calls)) / 2),
      true,
    );
  }

  /** Resolves to the calls that met a busy agent. */
  private async placeInLanes(
    calls: ReadyCall[],
    laneCount: number,
    isLastTry: boolean,
  ): Promise<ReadyCall[]> {
    const queue = calls.values();
    const turnedAway: ReadyCall[] = [];
    const judging: Promise<void>[] = [];
    const lane = async (_: unknown, index: number): Promise<void> => {
      await sleep(index * DIAL_GAP_MS);
      for (const call of queue) {
        if (isLastTry) await sleep(RECOVERY_MS);
        if (this.signal.aborted) return;
        const recorded = this.record(call, isLastTry);
        const events = await recorded.catch((error) => this.stop(error));
        if (events === 'busy') {
          turnedAway.push(call);
          continue;
        }
        const record = recorded.then((whole) => this.rig.recordOf(call, whole as CallEvent[]));
        judging.push(this.judge(call.plan, record));
        // The next call starts while this one is being listened to, unless it could change this one's end state.
        if (call.plan.expect.state) await record.catch(() => {});
      }
    };
    await Promise.all(Array.from({ length: Math.min(laneCount, calls.length) }, lane));
    await Promise.all(judging);
    return turnedAway;
  }

  private async record(
    { plan, clips, connection }: ReadyCall,
    isLastTry: boolean,
  ): Promise<CallEvent[] | 'busy'> {
    this.options.observer.callStarted(plan.id);
    const writer = this.folder.startCall(plan.id, this.stop);
    const events = await placeCall({
      plan,
      clipOf: (sound) => clips.get(soundKey(sound))!,
      clock: this.clock,
      dial: connection.dial,
      vad: this.rig.openVad(),
      recognize: this.rig.recognition.for(plan),
      sink: (stereo) => writer.append(stereo),
      signal: this.signal,
      customChaos: this.options.plugins?.disturbances,
    });
    this.rig.recognition.forget(plan);
    if (!isLastTry && eventsOf(events, 'ended')[0]!.reason === 'busy') {
      await writer.discard();
      return 'busy';
    }
    await connection.explainSilence(events);
    await this.folder.removeCall(plan.id);
    await writer.finish({ plan, events });
    return events;
  }

  private async judge(plan: Plan, recorded: Promise<CallRecord>): Promise<void> {
    const { observer } = this.options;
    let record: CallRecord;
    try {
      record = await this.rig.recordings.withReadings(this.folder, await recorded);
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
}
