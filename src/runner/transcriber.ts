import { setMaxListeners } from 'node:events';
import { LONGEST_FILLER_SAMPLES, type Recognize } from '../call/live-words.ts';
import { listensForWords, type Plan, type RecognizerName } from '../core/plan.ts';
import type { Side } from '../core/sides.ts';
import type { Span } from '../core/spans.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import { Worker } from '../speech/worker.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { CALLS_PER_CORE, processesFor, THREAD_COUNT } from './cores.ts';
import { recognizerName, type SpeechModels } from './speech-models.ts';

const MODULE = 'src/runner/words-worker.js';
/** A script that waits for words comes first. What a live call can do without comes last. */
const RANKS = { scripted: 3, filler: 2, recorded: 1, early: 0 };

export interface LiveEars {
  recognize: Recognize;
  /** What is left of a call that has ended is recognised from its recording. */
  close(): void;
}

/** The recognisers that all of a run's calls share, live or recorded. */
export class Transcriber {
  private readonly workers: Record<RecognizerName, Worker<typeof import('./words-worker.ts')>>;
  private liveCount = 0;

  constructor(
    private readonly models: SpeechModels,
    callCount: number,
  ) {
    this.workers = {
      moonshine: new Worker(MODULE, { urgency: 'soon', tasksPerProcess: THREAD_COUNT }),
      whisper: new Worker(MODULE, { urgency: 'soon', processCount: processesFor(callCount) }),
    };
  }

  async load(plans: readonly Draft[]): Promise<void> {
    for (const [name, plan] of new Map(plans.map((one) => [recognizerName(one), one]))) {
      this.workers[name].start();
      await this.workers[name].runOnEach('loadRecognizer', await this.models.recognizerFor(plan));
    }
  }

  /** While `isLate`, the frames need the processor, and only a script that waits for words gets them. */
  follow(plan: Plan, isLate: () => boolean, onError: (error: unknown) => void): LiveEars {
    this.countLive(1);
    const ended = new AbortController();
    const { signal } = ended;
    setMaxListeners(0, signal);
    const transcribe = async (speech: Int16Array, rank: number): Promise<string> => {
      const task = { recognizer: await this.models.recognizerFor(plan), speech };
      return this.workers[recognizerName(plan)].run('transcribe', task, { rank, signal });
    };
    const recognize: Recognize = (speech, onText) => {
      const usual = speech.length <= LONGEST_FILLER_SAMPLES ? 'filler' : 'early';
      const kind = listensForWords(plan) ? 'scripted' : usual;
      if (kind !== 'scripted' && isLate()) return;
      transcribe(speech, RANKS[kind]).then(onText, (error) => signal.aborted || onError(error));
    };
    const close = (): void => {
      ended.abort();
      this.countLive(-1);
    };
    return { recognize, close };
  }

  async wordsIn(run: RunFolder, plan: Plan, side: Side, span: Span): Promise<string> {
    const recognizer = await this.models.recognizerFor(plan);
    const task = { runPath: run.path, callId: plan.id, side, span, recognizer };
    return this.workers[recognizer.name].run('wordsIn', task, { rank: RANKS.recorded });
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.workers).map((worker) => worker.close()));
  }

  private countLive(change: number): void {
    this.liveCount += change;
    const freeCores = THREAD_COUNT - Math.floor(Math.max(0, this.liveCount - 1) / CALLS_PER_CORE);
    this.workers.moonshine.limitTo(Math.max(1, freeCores));
  }
}
