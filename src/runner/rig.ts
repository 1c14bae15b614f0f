import type { VadStream } from '../audio/vad-input.ts';
import { type CallEvent, eventsOf } from '../core/events.ts';
import type { CallRecord } from '../core/heard.ts';
import { type Clip, improvises, type Plan, type ScriptLine, soundKey } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import { voiceId } from '../core/voices.ts';
import type { Project } from '../scenario/project.ts';
import type { StateSource } from '../scenario/state-source.ts';
import { isBundled } from '../scenario/targets.ts';
import { CallerVoice, type VoiceOptions } from '../speech/caller-voice.ts';
import { ClipCache } from '../speech/clip-cache.ts';
import { LiveVad } from '../speech/live-vad.ts';
import { type DownloadProgress, ensureModel } from '../speech/model-cache.ts';
import type { Share } from './allowance.ts';
import type { Casting } from './casting.ts';
import { Connection } from './connection.ts';
import { awaitEndState } from './end-state.ts';
import type { Clips, Job } from './jobs.ts';
import type { LanguageModels } from './language-models.ts';
import { isWorthExamining, Recordings } from './recordings.ts';
import type { OpenRun } from './run-record.ts';
import { Studio } from './studio.ts';

export interface ReadyCall {
  plan: Plan;
  /** Shared by a scenario's calls. A persona adds to it. */
  clips: Map<string, Clip>;
  target: Target;
  connection: Connection;
  stateSource?: StateSource;
  casting?: Casting;
}

interface RigOptions {
  /** How many calls to be ready for. */
  callCount: number;
  signal: AbortSignal;
  onDownload(progress: DownloadProgress): void;
  models: LanguageModels;
  /** Something that all calls depend on has failed. */
  onFault(error: unknown): void;
}

function onePlanEach(jobs: readonly Job[]): Job['drafts'] {
  return jobs.map(({ drafts }) => drafts[0]!);
}

/** Everything that must be running before the first call, and stopped after the last. */
export class Rig {
  readonly recordings: Recordings;
  private readonly fetchOptions: VoiceOptions;
  private readonly cache: ClipCache;
  private readonly savedClips = new Set<string>();
  private readonly connections = new Map<Target, Connection>();
  private readonly liveVoice: CallerVoice;
  private readonly liveStudio: Studio;
  private vad: LiveVad | undefined;
  private closed = false;

  constructor(
    private readonly project: Project,
    private readonly run: OpenRun,
    private readonly jobs: readonly Job[],
    private readonly options: RigOptions,
  ) {
    const { signal, onDownload, models } = options;
    this.fetchOptions = { env: project.env, signal, onDownload, hosted: models.hostedVoice(signal) };
    this.cache = new ClipCache(project.cacheDir);
    this.liveVoice = new CallerVoice(this.cache, { ...this.fetchOptions, isLive: true });
    this.liveStudio = new Studio(this.liveVoice, this.cache);
    this.recordings = new Recordings(this.fetchOptions, options.callCount);
  }

  async prepare(): Promise<ReadyCall[]> {
    const { jobs } = this;
    const { signal, onFault } = this.options;
    const rendering = this.render(jobs).then(async (clipsByJob) => {
      if (jobs.some(({ drafts }) => drafts.some(improvises)))
        await Promise.all([
          this.liveVoice.warmUp(voiceId(undefined)),
          this.recordings.transcriber.load(onePlanEach(jobs)),
        ]);
      // Not waited for, as they are needed only when the agent has first spoken.
      this.recordings.warmUp(onePlanEach(jobs)).catch(this.faultUnlessClosed);
      return clipsByJob;
    });
    const steps = [rendering, this.startAgents(jobs), this.startVad()];
    // The first fault stops the other steps, and all must have ended before anything is shut down.
    await Promise.all(steps.map((step) => step.catch(onFault)));
    signal.throwIfAborted();
    return this.callsOf(jobs, await rendering);
  }

  /** For calls that are planned after `prepare`, to the targets that it was for. */
  async prepareMore(jobs: readonly Job[]): Promise<ReadyCall[]> {
    return this.callsOf(jobs, await this.render(jobs));
  }

  private callsOf(jobs: readonly Job[], clipsByJob: readonly Clips[]): ReadyCall[] {
    return jobs.flatMap(({ drafts, target, stateSource, casting }, i) => {
      const clips = new Map(clipsByJob[i]);
      const hashes = Object.fromEntries([...clips].map(([key, clip]) => [key, clip.sha256]));
      return drafts.map((draft) => ({
        plan: { ...draft, clips: hashes },
        clips,
        target,
        stateSource,
        casting,
        connection: this.connections.get(target)!,
      }));
    });
  }

  /** Renders a line that a persona has just thought of. */
  async addLine({ clips, casting }: ReadyCall, line: ScriptLine): Promise<void> {
    const defaultVoice = this.project.config.providers.tts?.voice;
    clips.set(soundKey(line), await this.liveStudio.clip(line, casting!.scenario, defaultVoice));
  }

  /** The call's plan with the script that a persona made of it, so that it can be placed again. */
  async planWith(call: ReadyCall, script: ScriptLine[]): Promise<Plan> {
    const hashes = { ...call.plan.clips };
    for (const line of script) {
      if (!call.clips.has(soundKey(line))) await this.addLine(call, line);
      const clip = call.clips.get(soundKey(line))!;
      await this.save(clip);
      hashes[soundKey(line)] = clip.sha256;
    }
    return { ...call.plan, script, clips: hashes };
  }

  openVad(): VadStream {
    return this.vad!.open();
  }

  /** What was heard in a call that has just ended, and the end state if its scenario asks for one. */
  async recordOf(
    { plan, connection, stateSource }: ReadyCall,
    events: CallEvent[],
    share: Share,
  ): Promise<CallRecord> {
    const { folder } = this.run;
    const found = { plan, events, heard: await this.recordings.listen(folder, plan, events) };
    // A stopped run should end at once, and a stopped call has no verdict for words to change.
    const wasStopped = eventsOf(events, 'ended')[0]!.reason === 'aborted';
    const record = share.hearsAll && !wasStopped ? await this.recordings.withWords(folder, found) : found;
    if (!plan.expect.state || !stateSource || !isWorthExamining(record)) return record;
    const asking = {
      plan,
      runId: connection.runId,
      target: connection.target,
      env: this.project.env,
      signal: this.options.signal,
    };
    const state = await awaitEndState(record, stateSource, asking);
    await folder.writeState(plan.id, state);
    return { ...record, state };
  }

  async close(): Promise<void> {
    this.closed = true;
    const stopped = [...this.connections.values()].map((connection) => connection.close());
    await Promise.all([...stopped, this.vad?.close(), this.liveVoice.close(), this.recordings.close()]);
    for (const { target, agentOutput } of this.connections.values()) {
      if (agentOutput) await this.run.folder.writeAgentLog(target.label, agentOutput);
    }
  }

  /** Work that nobody waits for is cut short when the run ends. */
  private readonly faultUnlessClosed = (error: unknown): void => {
    if (!this.closed) this.options.onFault(error);
  };

  private async render(jobs: readonly Job[]): Promise<Clips[]> {
    const { signal } = this.options;
    const voice = new CallerVoice(this.cache, this.fetchOptions);
    const stopRendering = (): void => void voice.close();
    const studio = new Studio(voice, this.cache);
    const clipsByJob: Clips[] = [];
    signal.addEventListener('abort', stopRendering);
    try {
      for (const job of jobs) clipsByJob.push(await job.render(studio));
    } finally {
      signal.removeEventListener('abort', stopRendering);
      // Its model takes 800 MB, and no call needs it.
      await voice.close();
    }
    for (const clip of clipsByJob.flatMap((clips) => [...clips.values()])) await this.save(clip);
    return clipsByJob;
  }

  private async save(clip: Clip): Promise<void> {
    if (!this.savedClips.has(clip.sha256)) await this.run.folder.writeClip(clip);
    this.savedClips.add(clip.sha256);
  }

  private async startVad(): Promise<void> {
    const silero = await ensureModel('silero', this.fetchOptions);
    this.vad = new LiveVad(silero.live!, this.options.onFault);
    await this.vad.selfTest();
  }

  private async startAgents(jobs: readonly Job[]): Promise<void> {
    const targets = [...new Set(jobs.map(({ target }) => target))];
    await this.recordings.models.fetchFor(onePlanEach(jobs));
    // Fetched here, where the progress can be shown.
    if (targets.some(isBundled)) await ensureModel('piper', this.fetchOptions);
    const { signal, onFault } = this.options;
    for (const target of targets) {
      const connection = new Connection(target, {
        runId: this.run.runId,
        env: this.project.env,
        signal,
        onFault,
      });
      this.connections.set(target, connection);
      await connection.open();
    }
  }
}
