import { withLiveWords, withWords } from '../analysis/hear.ts';
import { hasWordsToRead, withTypedReadings } from '../analysis/words/read-words.ts';
import { BROKEN_ENDS, type CallEvent, eventsOf } from '../core/events.ts';
import type { CallRecord, Heard } from '../core/heard.ts';
import { isText, type Plan } from '../core/plan.ts';
import type { Span } from '../core/spans.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import type { FetchOptions } from '../speech/model-cache.ts';
import { Worker } from '../speech/worker.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { processesFor } from './cores.ts';
import { SpeechModels } from './speech-models.ts';
import { Transcriber } from './transcriber.ts';

const NOTHING_HEARD: Heard = { format: 1, sounds: [], stretches: [], audible: false };
/** A verdict waits for the speech in a call, and none for its report audio. */
const LISTENING_RANK = 1;

/** Whether a call got far enough for its words and its end state to say anything about the agent. */
export function isWorthExamining({ events, heard }: CallRecord): boolean {
  return !BROKEN_ENDS.includes(eventsOf(events, 'ended')[0]!.reason) && heard !== NOTHING_HEARD;
}

/** The slow work on the agent's audio, done in processes of its own while calls go on. */
export class Recordings {
  readonly models: SpeechModels;
  readonly transcriber: Transcriber;
  private readonly worker: Worker<typeof import('./recording-worker.ts')>;
  private readonly secondLook: Worker<typeof import('./second-look-worker.ts')>;

  constructor(fetchOptions: FetchOptions, callCount = 1) {
    const processCount = processesFor(callCount);
    this.models = new SpeechModels(fetchOptions);
    this.transcriber = new Transcriber(this.models, callCount);
    this.worker = new Worker('src/runner/recording-worker.js', { urgency: 'later', processCount });
    this.secondLook = new Worker('src/runner/second-look-worker.js', { urgency: 'later', processCount });
  }

  /** Gets ready for these calls, in the order that they will need. */
  async warmUp(plans: readonly Draft[]): Promise<void> {
    const reading = plans.find(hasWordsToRead);
    this.worker.start();
    if (reading) this.secondLook.start();
    await this.transcriber.load(plans);
    await this.worker.runOnEach('load', (await this.models.pathsOf('silero')).recording!);
    if (reading) await this.secondLook.runOnEach('load', await this.models.secondLookFor(reading));
  }

  /** The agent's speech, with only the words that were recognised during the call. */
  async listen(run: RunFolder, plan: Plan, events: CallEvent[]): Promise<Heard> {
    if (!run.has(plan.id, 'recording')) return NOTHING_HEARD;
    const task = {
      runPath: run.path,
      callId: plan.id,
      events: eventsOf(events, 'clear'),
      pauseS: plan.same_turn_pause_s,
      vadPath: (await this.models.pathsOf('silero')).recording!,
    };
    const heard = await this.worker.run('listen', task, { rank: LISTENING_RANK });
    return withLiveWords(heard, eventsOf(events, 'agent_words'));
  }

  /** The record with the words that it lacks: all of them, or those in some spans. */
  async withWords(run: RunFolder, record: CallRecord, spans?: readonly Span[]): Promise<CallRecord> {
    const wordsIn = (span: Span) => this.transcriber.wordsIn(run, record.plan, 'agent', span);
    return { ...record, heard: await withWords(record.heard, wordsIn, spans) };
  }

  /** The record, with what came of looking for the scenario's facts and phrases. */
  async withReadings(run: RunFolder, record: CallRecord): Promise<CallRecord> {
    if (!hasWordsToRead(record.plan) || !isWorthExamining(record)) return record;
    if (isText(record.plan)) return withTypedReadings(record);
    const task = { runPath: run.path, record, paths: await this.models.secondLookFor(record.plan) };
    return { ...record, heard: { ...record.heard, readings: await this.secondLook.run('read', task) } };
  }

  /** Makes the report's audio and waveforms for a call, unless it has them. */
  async ensureMedia(run: RunFolder, callId: string): Promise<void> {
    if (!run.has(callId, 'recording') || (run.has(callId, 'playback') && run.has(callId, 'peaks'))) return;
    await this.worker.run('writeMedia', { runPath: run.path, callId });
  }

  async close(): Promise<void> {
    await Promise.all([this.worker.close(), this.transcriber.close(), this.secondLook.close()]);
  }
}
