import { hasWordsToRead } from '../analysis/words/read-words.ts';
import { BROKEN_ENDS, type CallEvent, eventsOf } from '../core/events.ts';
import type { CallRecord, Heard } from '../core/heard.ts';
import type { Plan, RecognizerName } from '../core/plan.ts';
import type { Side } from '../core/sides.ts';
import type { Span } from '../core/spans.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import { ensureModel, type FetchOptions } from '../speech/model-cache.ts';
import type { ModelName } from '../speech/models.ts';
import type { Recognizer } from '../speech/recognizer.ts';
import type { SecondLookPaths } from '../speech/second-look.ts';
import { Worker } from '../speech/worker.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { listensForWords } from './live-recognition.ts';

const NOTHING_HEARD: Heard = { format: 1, sounds: [], stretches: [], audible: false };

function recognizerName({ recognizer, language }: Draft): RecognizerName {
  return language === 'en' ? (recognizer ?? 'moonshine') : 'whisper';
}

/** Whether a call got far enough for its words and its end state to say anything about the agent. */
export function isWorthExamining({ events, heard }: CallRecord): boolean {
  return !BROKEN_ENDS.includes(eventsOf(events, 'ended')[0]!.reason) && heard !== NOTHING_HEARD;
}

/** The slow work on the agent's audio, done in processes of its own while calls go on. */
export class Recordings {
  private readonly worker: Worker<typeof import('./recording-worker.ts')>;
  /** For callers who wait for words, and must not queue behind the work on finished calls. */
  private readonly ears = new Worker<typeof import('./live-worker.ts')>('src/runner/live-worker.js');
  private hasOwnEars = false;
  private readonly secondLook = new Worker<typeof import('./second-look-worker.ts')>(
    'src/runner/second-look-worker.js',
  );
  private readonly models = new Map<ModelName, Promise<Record<string, string>>>();

  constructor(
    private readonly fetchOptions: FetchOptions,
    processCount = 1,
  ) {
    this.worker = new Worker('src/runner/recording-worker.js', processCount);
  }

  /** Fetches all that these calls can need, so that no download starts in the middle of a run. */
  async fetchModels(plans: readonly Draft[]): Promise<void> {
    const names = new Set<ModelName>(['silero', ...plans.map(recognizerName)]);
    for (const plan of plans.filter(hasWordsToRead)) await this.secondLookPaths(plan);
    for (const name of names) await this.pathsOf(name);
  }

  async loadModels(plans: readonly Draft[]): Promise<void> {
    this.hasOwnEars = plans.some(listensForWords);
    for (const plan of new Map(plans.map((one) => [recognizerName(one), one])).values()) {
      await this.live.run('loadRecognizer', await this.recognizerFor(plan));
    }
  }

  async transcribe(plan: Plan, speech: Int16Array): Promise<string> {
    return this.live.run('transcribe', { recognizer: await this.recognizerFor(plan), speech });
  }

  async listen(run: RunFolder, plan: Plan, events: CallEvent[]): Promise<Heard> {
    if (!run.has(plan.id, 'recording')) return NOTHING_HEARD;
    // A stopped run should end at once, and a stopped call has no verdict for words to change.
    const stopped = events.some((event) => event.type === 'ended' && event.reason === 'aborted');
    return this.worker.run('listen', {
      runPath: run.path,
      callId: plan.id,
      events: events.filter(({ type }) => type === 'clear' || type === 'agent_words'),
      pauseS: plan.same_turn_pause_s,
      vadPath: (await this.pathsOf('silero')).recording!,
      recognizer: stopped ? undefined : await this.recognizerFor(plan),
    });
  }

  async wordsIn(run: RunFolder, plan: Plan, side: Side, span: Span): Promise<string> {
    const recognizer = await this.recognizerFor(plan);
    return this.worker.run('wordsIn', { runPath: run.path, callId: plan.id, side, span, recognizer });
  }

  /** By Whisper, which also has words for a hum. */
  async secondWordsIn(run: RunFolder, plan: Plan, side: Side, span: Span): Promise<string> {
    const recognizer = await this.recognizerFor({ ...plan, recognizer: 'whisper' });
    return this.secondLook.run('wordsIn', { runPath: run.path, callId: plan.id, side, span, recognizer });
  }

  /** The record, with what came of looking for the scenario's facts and phrases. */
  async withReadings(run: RunFolder, record: CallRecord): Promise<CallRecord> {
    if (!hasWordsToRead(record.plan) || !isWorthExamining(record)) return record;
    const task = { runPath: run.path, record, paths: await this.secondLookPaths(record.plan) };
    return { ...record, heard: { ...record.heard, readings: await this.secondLook.run('read', task) } };
  }

  /** Makes the report's audio and waveforms for a call, unless it has them. */
  async ensureMedia(run: RunFolder, callId: string): Promise<void> {
    if (!run.has(callId, 'recording') || (run.has(callId, 'playback') && run.has(callId, 'peaks'))) return;
    await this.worker.run('writeMedia', { runPath: run.path, callId });
  }

  async close(): Promise<void> {
    await Promise.all([this.worker.close(), this.ears.close(), this.secondLook.close()]);
  }

  private get live(): typeof this.ears {
    return this.hasOwnEars ? this.ears : this.worker;
  }

  private async recognizerFor(plan: Draft): Promise<Recognizer> {
    const name = recognizerName(plan);
    return { name, paths: await this.pathsOf(name), language: plan.language };
  }

  private async secondLookPaths({ language }: Draft): Promise<SecondLookPaths> {
    const whisper = await this.pathsOf('whisper');
    return language === 'en' ? { whisper, moonshine: await this.pathsOf('moonshine') } : { whisper };
  }

  pathsOf(name: ModelName): Promise<Record<string, string>> {
    const paths = this.models.get(name) ?? ensureModel(name, this.fetchOptions);
    this.models.set(name, paths);
    return paths;
  }
}
