import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { VAD_WINDOW_SAMPLES, type VadStream } from '../audio/vad-input.ts';
import { ownWavSamples } from '../audio/wav.ts';
import { CallbackError } from '../core/errors.ts';
import { packagePath } from '../package.ts';
import { Worker } from './worker.ts';

/** A batch costs far more than a window in it, so windows gather for this long between batches. */
const BATCH_MS = 12;

interface Waiting {
  window: Int16Array;
  onResult(probability: number): void;
}

export const KNOWN_SPEECH = { path: packagePath('models', 'known-speech.wav'), word: 'table' };

/** Silero for every live stream in this process, run in batches in a process of its own. */
export class LiveVad {
  private readonly worker = new Worker<typeof import('./workers/vad.ts')>('src/speech/workers/vad.js');
  private waiting = new Map<number, Waiting[]>();
  private closedIds: number[] = [];
  private nextId = 0;
  private busy = false;
  private closed = false;

  constructor(
    private readonly modelPath: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Loads the model and proves that it hears speech. A deaf VAD would make every agent look dead. */
  async selfTest(): Promise<void> {
    const speech = ownWavSamples(await readFile(KNOWN_SPEECH.path));
    const windows = Array.from({ length: Math.floor(speech.length / VAD_WINDOW_SAMPLES) }, (_, i) =>
      speech.slice(i * VAD_WINDOW_SAMPLES, (i + 1) * VAD_WINDOW_SAMPLES),
    );
    const streams = [{ id: this.nextId++, windows }];
    const [probabilities = []] = await this.worker.run('judge', {
      modelPath: this.modelPath,
      streams,
      closed: [],
    });
    if (probabilities.filter((probability) => probability > 0.5).length < windows.length / 2) {
      throw new CallbackError(
        'The voice detector did not hear a known recording of speech.',
        'Reinstall Callback.',
      );
    }
  }

  open(): VadStream {
    const id = this.nextId++;
    return {
      push: (window, onResult) => {
        const queue = this.waiting.get(id) ?? [];
        queue.push({ window, onResult });
        this.waiting.set(id, queue);
        if (!this.busy) void this.drain();
      },
      close: () => {
        this.waiting.delete(id);
        this.closedIds.push(id);
      },
    };
  }

  close(): Promise<void> {
    this.closed = true;
    return this.worker.close();
  }

  /** One batch is under way at a time, so batches grow by themselves as load rises. */
  private async drain(): Promise<void> {
    this.busy = true;
    try {
      while (this.waiting.size > 0) {
        const gathered = sleep(BATCH_MS);
        const taken = [...this.waiting];
        const closed = this.closedIds;
        this.waiting = new Map();
        this.closedIds = [];
        const streams = taken.map(([id, queue]) => ({ id, windows: queue.map(({ window }) => window) }));
        const results = await this.worker.run('judge', { modelPath: this.modelPath, streams, closed });
        taken.forEach(([, queue], stream) => {
          for (const [i, { onResult }] of queue.entries()) onResult(results[stream]![i]!);
        });
        await gathered;
      }
    } catch (error) {
      if (!this.closed) this.onError(error);
    }
    this.busy = false;
  }
}
