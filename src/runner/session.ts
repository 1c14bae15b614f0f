import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Lateness } from '../call/lateness.ts';
import { placeCall } from '../call/live-call.ts';
import { RealClock } from '../call/real-clock.ts';
import { explain } from '../core/errors.ts';
import { eventsOf } from '../core/events.ts';
import type { CallRecord } from '../core/heard.ts';
import { improvises, isControl, type Plan, soundKey } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import { Allowance, type Share } from './allowance.ts';
import { encodeFindings, hearSuspects, judgeWithWords } from './follow-up.ts';
import type { Job } from './jobs.ts';
import { Jury } from './jury.ts';
import { PersonaMind } from './persona-mind.ts';
import { ProcessorUse } from './processor-use.ts';
import { type ReadyCall, Rig } from './rig.ts';
import type { RunOptions } from './run-options.ts';
import { closeRun, type FinishedRun, type OpenRun } from './run-record.ts';
import { mostAtOnce, type Pace, Switchboard } from './switchboard.ts';

/** Rewriting results.json may take at most this share of the time. */
const SAVE_DUTY = 0.001;
/** With more, it would hold up the live calls' frames. Their folders keep them until the end. */
const MAX_CALLS_SAVED_LIVE = 30;

type Placed = Pick<CallRecord, 'plan' | 'events'>;

export interface Round extends Pace {
  /** Whether a call that meets a busy agent is handed back, and not recorded. */
  returnsBusy?: boolean;
  /** A wait before each dial. */
  restMs?: number;
  /** Told how many calls are up, at each dial. */
  onDial?(liveCount: number): void;
}

/** A run while its calls go on: it places them, has them judged, and closes the run folder. */
export class Session {
  readonly signal: AbortSignal;
  readonly switchboard: Switchboard;
  readonly rig: Rig;
  private readonly faults = new AbortController();
  private readonly clock = new RealClock();
  private readonly lateness = new Lateness();
  private readonly processorUse = new ProcessorUse();
  private readonly allowance: Allowance;
  private readonly jury: Jury;
  private saving: Promise<void> = Promise.resolve();
  private nextSaveMs = 0;

  constructor(
    private readonly run: OpenRun,
    jobs: readonly Job[],
    private readonly options: RunOptions,
    callCount = run.ledger.callCount,
  ) {
    this.signal = AbortSignal.any([options.signal, this.faults.signal]);
    setMaxListeners(0, this.signal);
    this.switchboard = new Switchboard(this.isStrained, this.signal);
    this.allowance = new Allowance(Object.keys(options.plugins?.checks ?? {}).length > 0);
    this.rig = new Rig(options.project, run, jobs, {
      callCount,
      signal: this.signal,
      onDownload: options.observer.download,
      onFault: this.stop,
      models: options.models,
    });
    this.jury = new Jury(options, this.signal);
  }

  /** `conduct` places the calls. A fault on the way ends as `not_run`, not as a throw. */
  async complete(conduct: (calls: ReadyCall[]) => Promise<void>): Promise<FinishedRun> {
    const { ledger, folder } = this.run;
    this.options.observer.preparing();
    await this.rig.prepare().then(conduct).catch(this.stop);
    await encodeFindings(this.run, this.rig.recordings).catch(this.stop);
    await this.rig.close().catch(this.stop);
    await this.saving;
    ledger.notice(this.options.models.spending.summary);
    return closeRun(
      folder,
      ledger.results(true, this.signal.aborted ? explain(this.signal.reason) : undefined),
    );
  }

  /** Resolves once all have their verdicts, to the calls that were handed back. */
  async place(calls: readonly ReadyCall[], round: Round): Promise<ReadyCall[]> {
    const turnedAway: ReadyCall[] = [];
    const judging: Promise<void>[] = [];
    const atOnce = Math.min(calls.length, mostAtOnce(calls, round));
    await this.switchboard.placeAll(calls, round, async (call) => {
      if (round.restMs) await sleep(round.restMs);
      if (this.signal.aborted) return;
      round.onDial?.(this.switchboard.liveCount);
      const share = this.allowance.take(call.plan, atOnce);
      const recorded = this.record(call, share, round);
      if ((await recorded.catch(this.stop)) === 'busy') {
        share.release();
        turnedAway.push(call);
        return;
      }
      const record = recorded.then((placed) => {
        const { plan, events } = placed as Placed;
        return this.rig.recordOf({ ...call, plan }, events, share);
      });
      judging.push(this.judge(call.plan, record, share).finally(share.release));
      // The next call starts while this one is being listened to, unless it could change this one's end state.
      if (call.plan.expect.state) await record.catch(() => {});
    });
    await Promise.all(judging);
    await hearSuspects(this.run, this.rig.recordings);
    return turnedAway;
  }

  private readonly isLate = (): boolean => this.lateness.isRising(this.clock.nowMs());

  private readonly isStrained = ({ transport }: Target): boolean =>
    this.isLate() || (transport === 'livekit' && this.processorUse.isFull());

  private readonly stop = (error: unknown): void => this.faults.abort(error);

  private async record(
    call: ReadyCall,
    { hearsAll }: Share,
    { returnsBusy }: Round,
  ): Promise<Placed | 'busy'> {
    const { plan, clips, connection } = call;
    const { folder, ledger } = this.run;
    const mind = improvises(plan) ? await this.mindFor(call) : undefined;
    this.options.observer.callStarted(plan.id);
    const writer = folder.startCall(plan.id, this.stop);
    const ears = this.rig.recordings.transcriber.follow(plan, this.isLate, this.stop);
    const events = await placeCall({
      plan,
      clipOf: (sound) => clips.get(soundKey(sound))!,
      clock: this.clock,
      dial: connection.dial,
      vad: this.rig.openVad(),
      recognize: ears.recognize,
      mind,
      sparesWords: !hearsAll,
      sink: (stereo) => writer.append(stereo),
      signal: this.signal,
      customChaos: this.options.plugins?.disturbances,
      lateness: this.lateness,
    });
    ears.close();
    mind?.stop();
    if (returnsBusy && eventsOf(events, 'ended')[0]!.reason === 'busy') {
      await writer.discard();
      return 'busy';
    }
    // A resumed hunt has heard the agent before this connection was made.
    if (!ledger.hasHeard(plan.agent)) await connection.explainSilence(events);
    const placed = { plan: mind ? await this.rig.planWith(call, mind.script) : plan, events };
    await folder.removeCall(plan.id);
    await writer.finish(placed);
    if (mind) ledger.notice(await call.casting!.keep(plan.id, mind, events));
    return placed;
  }

  private async mindFor(call: ReadyCall): Promise<PersonaMind> {
    const model = await this.options.models.open('llm');
    const mind = new PersonaMind(
      call.casting!.scenario,
      model,
      (line) => this.rig.addLine(call, line),
      this.signal,
    );
    // A failure here is met again in the call, which it ends.
    if (call.plan.speaks_first) await mind.lineFor({ said: [], follows: '' }).catch(() => {});
    return mind;
  }

  private async judge(plan: Plan, recorded: Promise<CallRecord>, { encodes }: Share): Promise<void> {
    const { observer } = this.options;
    const { recordings } = this.rig;
    const { folder, ledger } = this.run;
    const encoded = recorded.then(
      async () => {
        if (encodes && !isControl(plan.id)) await recordings.ensureMedia(folder, plan.id).catch(this.stop);
      },
      () => {},
    );
    try {
      const record = await this.jury.withOpinion(
        folder,
        await recordings.withReadings(folder, await recorded),
      );
      observer.callFinished(await judgeWithWords(record, this.run, recordings));
      this.saveProgress();
    } catch (error) {
      observer.callFinished(ledger.excuse(plan, explain(error)));
    }
    await encoded;
  }

  /** A call that this skips is still on disk, where `callback report` finds it after a crash. */
  private saveProgress(): void {
    const { folder, ledger } = this.run;
    const startMs = performance.now();
    if (startMs < this.nextSaveMs || ledger.callCount > MAX_CALLS_SAVED_LIVE) return;
    const results = ledger.results(false);
    this.nextSaveMs = startMs + (performance.now() - startMs) / SAVE_DUTY;
    this.saving = this.saving.then(() => folder.writeResults(results)).catch(this.stop);
  }
}
