import type { CallEvent } from '../core/events.ts';
import type { Heard } from '../core/heard.ts';
import type { Plan } from '../core/plan.ts';
import { isEnglish } from '../scenario/scenarios.ts';
import { ensureModel, type FetchOptions } from '../speech/model-cache.ts';
import { Worker } from '../speech/worker.ts';
import type { RunFolder } from '../store/run-folder.ts';

const NOTHING_HEARD: Heard = { format: 1, sounds: [], stretches: [], audible: false };

/** The slow work on finished recordings, done in a process of its own while other calls go on. */
export class Recordings {
  private readonly worker = new Worker<typeof import('./recording-worker.ts')>(
    'src/runner/recording-worker.js',
  );
  private models: Promise<[Record<string, string>, Record<string, string>]> | undefined;

  constructor(private readonly fetchOptions: FetchOptions) {}

  async fetchModels(): Promise<void> {
    await this.modelPaths();
  }

  async loadModels(): Promise<void> {
    await this.worker.run('loadRecognizer', (await this.modelPaths())[1]);
  }

  async listen(run: RunFolder, plan: Plan, events: CallEvent[]): Promise<Heard> {
    if (!run.has(plan.id, 'recording')) return NOTHING_HEARD;
    const [silero, moonshine] = await this.modelPaths();
    // A stopped run should end at once, and a stopped call has no verdict for words to change.
    const stopped = events.some((event) => event.type === 'ended' && event.reason === 'aborted');
    return this.worker.run('listen', {
      runPath: run.path,
      callId: plan.id,
      events: events.filter(({ type }) => type === 'clear'),
      pauseS: plan.same_turn_pause_s,
      vadPath: silero.recording!,
      recognizerPaths: isEnglish(plan.language) && !stopped ? moonshine : undefined,
    });
  }

  /** Makes the report's audio and waveforms for a call, unless it has them. */
  async ensureMedia(run: RunFolder, callId: string): Promise<void> {
    if (!run.has(callId, 'recording') || (run.has(callId, 'playback') && run.has(callId, 'peaks'))) return;
    await this.worker.run('writeMedia', { runPath: run.path, callId });
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private modelPaths(): Promise<[Record<string, string>, Record<string, string>]> {
    this.models ??= Promise.all([
      ensureModel('silero', this.fetchOptions),
      ensureModel('moonshine', this.fetchOptions),
    ]);
    return this.models;
  }
}
