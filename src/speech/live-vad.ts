import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { meanPower } from '../audio/level.ts';
import { Playout } from '../audio/playout.ts';
import { VAD_WINDOW_SAMPLES, type VadStream } from '../audio/vad-input.ts';
import { ownWavSamples } from '../audio/wav.ts';
import { CallbackError } from '../core/errors.ts';
import { packagePath } from '../package.ts';
import { Worker } from './worker.ts';

/** A batch costs far more than a window in it, so windows gather for this long between batches. */
const BATCH_MS = 12;

/** After half a second with no sound at all, the model has nothing to say until sound comes back. */
const SILENT_WINDOWS_HEARD = 16;

interface Waiting {
  id: number;
  onResult(probability: number): void;
}

export const KNOWN_SPEECH = { path: packagePath('models', 'known-speech.wav'), word: 'table' };

/** Silero for every live stream in this process, run in batches in a process of its own. */
export class LiveVad {
  private readonly worker = new Worker<typeof import('./workers/vad.ts')>('src/speech/workers/vad.js', {
    urgency: 'live',
  });
  private readonly waiting: Waiting[] = [];
  /** The windows of those, end to end. */
  private readonly audio = new Playout();
  private readonly closedIds: number[] = [];
  private nextId = 0;
  private busy = false;
  private closed = false;

  constructor(
    private readonly modelPath: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Loads the model and proves that it hears speech. A deaf VAD would make every agent look dead. */
  async selfTest(): Promise<void> {
    const samples = ownWavSamples(await readFile(KNOWN_SPEECH.path));
    const ids = Array<number>(Math.floor(samples.length / VAD_WINDOW_SAMPLES)).fill(this.nextId++);
    const probabilities = await this.worker.run('judge', {
      modelPath: this.modelPath,
      ids,
      samples,
      closed: [],
    });
    if (probabilities.filter((probability) => probability > 0.5).length < ids.length / 2) {
      throw new CallbackError(
        'The voice detector did not hear a known recording of speech.',
        'Reinstall Callback.',
      );
    }
  }

  open(): VadStream {
    const id = this.nextId++;
    let [silentWindows, unanswered] = [0, 0];
    return {
      push: (window, onResult) => {
        silentWindows = meanPower(window) === 0 ? silentWindows + 1 : 0;
        if (silentWindows > SILENT_WINDOWS_HEARD && unanswered === 0) return onResult(0);
        unanswered++;
        const answer = (probability: number): void => {
          unanswered--;
          onResult(probability);
        };
        this.waiting.push({ id, onResult: answer });
        this.audio.push(window, 0);
        if (!this.busy) void this.drain();
      },
      close: () => void this.closedIds.push(id),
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
      while (this.waiting.length > 0) {
        const gathered = sleep(BATCH_MS);
        const taken = this.waiting.splice(0);
        const { endSample } = this.audio;
        const samples = this.audio.read(endSample - taken.length * VAD_WINDOW_SAMPLES, endSample);
        this.audio.forgetBefore(endSample);
        const probabilities = await this.worker.run('judge', {
          modelPath: this.modelPath,
          ids: taken.map(({ id }) => id),
          samples,
          closed: this.closedIds.splice(0),
        });
        for (const [i, { onResult }] of taken.entries()) onResult(probabilities[i]!);
        await gathered;
      }
    } catch (error) {
      if (!this.closed) this.onError(error);
    }
    this.busy = false;
  }
}
