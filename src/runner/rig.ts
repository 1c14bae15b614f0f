import type { VadStream } from '../audio/vad-input.ts';
import type { Plan } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import type { Project } from '../scenario/project.ts';
import { isBundled } from '../scenario/targets.ts';
import { CallerVoice } from '../speech/caller-voice.ts';
import { ClipCache } from '../speech/clip-cache.ts';
import { LiveVad } from '../speech/live-vad.ts';
import { type DownloadProgress, ensureModel, type FetchOptions } from '../speech/model-cache.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Connection } from './connection.ts';
import { type Clips, type Job, Studio } from './jobs.ts';
import { Recordings } from './recordings.ts';

export interface ReadyCall {
  plan: Plan;
  clips: Clips;
  connection: Connection;
}

interface RigOptions {
  signal: AbortSignal;
  onDownload(progress: DownloadProgress): void;
  /** Something that all calls depend on has failed. */
  onFault(error: unknown): void;
}

/** Everything that must be running before the first call, and stopped after the last. */
export class Rig {
  readonly recordings: Recordings;
  private readonly fetchOptions: FetchOptions;
  private readonly cache: ClipCache;
  private readonly voice: CallerVoice;
  private readonly connections = new Map<Target, Connection>();
  private vad: LiveVad | undefined;

  constructor(
    private readonly project: Project,
    private readonly folder: RunFolder,
    private readonly runId: string,
    private readonly options: RigOptions,
  ) {
    this.fetchOptions = { env: project.env, signal: options.signal, onDownload: options.onDownload };
    this.cache = new ClipCache(project.cacheDir);
    this.voice = new CallerVoice(this.cache, this.fetchOptions);
    this.recordings = new Recordings(this.fetchOptions);
  }

  async prepare(jobs: readonly Job[]): Promise<ReadyCall[]> {
    const { signal, onFault } = this.options;
    const stopRendering = (): void => void this.voice.close();
    signal.addEventListener('abort', stopRendering);
    const steps = [this.render(jobs), this.startAgents(jobs), this.startVad()] as const;
    // The first fault stops the other steps, and all must have ended before anything is shut down.
    await Promise.all(steps.map((step) => step.catch(onFault)));
    signal.removeEventListener('abort', stopRendering);
    signal.throwIfAborted();
    const [clipsByJob] = await Promise.all(steps);

    return jobs.flatMap(({ drafts, target }, i) => {
      const clips = clipsByJob[i]!;
      const hashes = Object.fromEntries([...clips].map(([key, clip]) => [key, clip.sha256]));
      return drafts.map((draft) => ({
        plan: { ...draft, clips: hashes },
        clips,
        connection: this.connections.get(target)!,
      }));
    });
  }

  openVad(): VadStream {
    return this.vad!.open();
  }

  async close(): Promise<void> {
    const stopped = [...this.connections.values()].map((connection) => connection.close());
    await Promise.all([...stopped, this.voice.close(), this.vad?.close(), this.recordings.close()]);
    for (const { target, agentOutput } of this.connections.values()) {
      if (agentOutput) await this.folder.writeAgentLog(target.label, agentOutput);
    }
  }

  private async render(jobs: readonly Job[]): Promise<Clips[]> {
    const studio = new Studio(this.voice, this.cache);
    const clipsByJob: Clips[] = [];
    for (const job of jobs) clipsByJob.push(await job.render(studio));
    // Its model takes 800 MB, and no call needs it.
    await this.voice.close();
    // Not waited for, as it is needed only when the first call ends.
    this.recordings.loadModels().catch(this.options.onFault);
    for (const clip of new Set(clipsByJob.flatMap((clips) => [...clips.values()])))
      await this.folder.writeClip(clip);
    return clipsByJob;
  }

  private async startVad(): Promise<void> {
    const silero = await ensureModel('silero', this.fetchOptions);
    this.vad = new LiveVad(silero.live!, this.options.onFault);
    await this.vad.selfTest();
  }

  private async startAgents(jobs: readonly Job[]): Promise<void> {
    const targets = [...new Set(jobs.map(({ target }) => target))];
    await this.recordings.fetchModels();
    // Fetched here, where the progress can be shown.
    if (targets.some(isBundled)) await ensureModel('piper', this.fetchOptions);
    const { signal, onFault } = this.options;
    for (const target of targets) {
      const connection = new Connection(target, {
        runId: this.runId,
        env: this.project.env,
        signal,
        onFault,
      });
      this.connections.set(target, connection);
      await connection.open();
    }
  }
}
