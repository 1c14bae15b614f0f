import { constants, existsSync } from 'node:fs';
import { cp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { makeClip } from '../audio/clip.ts';
import { encodeWav, ownWavSamples } from '../audio/wav.ts';
import { type Yardstick, yardstickSchema } from '../core/baseline.ts';
import { CallbackError } from '../core/errors.ts';
import { type CallEvent, callEventSchema } from '../core/events.ts';
import { type EndState, endStateSchema } from '../core/expectations.ts';
import { type CallRecord, type Heard, heardSchema } from '../core/heard.ts';
import { type Journal, journalSchema } from '../core/journal.ts';
import { type Opinion, opinionSchema } from '../core/opinion.ts';
import { type Clip, type Plan, planSchema } from '../core/plan.ts';
import { type Results, resultsSchema } from '../core/results.ts';
import { writeAtomically } from '../files.ts';
import { CALL_FILES, CallWriter } from './call-writer.ts';
import { RecordingFile } from './recording-file.ts';
import { readJson, readJsonLines, toJson, toJsonLines } from './stored-json.ts';

export const RUN_FILES = {
  results: 'results.json',
  junit: 'junit.xml',
  report: 'report.html',
  summary: 'summary.md',
  baseline: 'baseline.json',
  journal: 'hunt.json',
  found: 'found',
  calls: 'calls',
  clips: 'clips',
  agentLogs: 'agent-logs',
};

/** How a worker process is told which call to read. */
export interface CallInRun {
  runPath: string;
  callId: string;
}

/** The copy shares its blocks with the original, where the file system can. */
async function copy(from: string, to: string): Promise<void> {
  if (existsSync(from))
    await cp(from, to, { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE });
}

/** One run on disk. Verdicts, reports and replays need nothing else. */
export class RunFolder {
  constructor(readonly path: string) {}

  file(name: keyof typeof RUN_FILES): string {
    return join(this.path, RUN_FILES[name]);
  }

  callFile(callId: string, name: keyof typeof CALL_FILES): string {
    return join(this.file('calls'), callId, CALL_FILES[name]);
  }

  has(callId: string, name: keyof typeof CALL_FILES): boolean {
    return existsSync(this.callFile(callId, name));
  }

  startCall(callId: string, onError: (error: unknown) => void): CallWriter {
    return new CallWriter(join(this.file('calls'), callId), onError);
  }

  readResults(): Promise<Results> {
    return readJson(this.file('results'), resultsSchema);
  }

  writeResults(results: Results): Promise<void> {
    return writeAtomically(this.file('results'), toJson(results));
  }

  readPlan(callId: string): Promise<Plan> {
    return readJson(this.callFile(callId, 'plan'), planSchema);
  }

  writePlan(plan: Plan): Promise<void> {
    return writeAtomically(this.callFile(plan.id, 'plan'), toJson(plan));
  }

  async readEvents(callId: string): Promise<CallEvent[]> {
    const path = this.callFile(callId, 'events');
    const events = await readJsonLines(path, callEventSchema);
    if (events.at(-1)?.type === 'ended') return events;
    throw new CallbackError(`${path} is cut short.`, 'Restore it, or choose another run.');
  }

  readHeard(callId: string): Promise<Heard> {
    return readJson(this.callFile(callId, 'heard'), heardSchema);
  }

  writeHeard(callId: string, heard: Heard): Promise<void> {
    return writeAtomically(this.callFile(callId, 'heard'), toJson(heard));
  }

  async readState(callId: string): Promise<EndState | undefined> {
    return this.has(callId, 'state') ? readJson(this.callFile(callId, 'state'), endStateSchema) : undefined;
  }

  writeState(callId: string, state: EndState): Promise<void> {
    return writeAtomically(this.callFile(callId, 'state'), toJson(state));
  }

  async readOpinion(callId: string): Promise<Opinion | undefined> {
    return this.has(callId, 'opinion')
      ? readJson(this.callFile(callId, 'opinion'), opinionSchema)
      : undefined;
  }

  writeOpinion(callId: string, opinion: Opinion): Promise<void> {
    return writeAtomically(this.callFile(callId, 'opinion'), toJson(opinion));
  }

  async readYardstick(): Promise<Yardstick | undefined> {
    return existsSync(this.file('baseline')) ? readJson(this.file('baseline'), yardstickSchema) : undefined;
  }

  writeYardstick(yardstick: Yardstick): Promise<void> {
    return writeAtomically(this.file('baseline'), toJson(yardstick));
  }

  readJournal(): Promise<Journal> {
    return readJson(this.file('journal'), journalSchema);
  }

  writeJournal(journal: Journal): Promise<void> {
    return writeAtomically(this.file('journal'), toJson(journal));
  }

  copyCallTo(other: RunFolder, callId: string, newId = callId): Promise<void> {
    return copy(join(this.file('calls'), callId), join(other.file('calls'), newId));
  }

  /** The clips and the agents' logs. Logs from several runs need a subfolder each. */
  async copyExtrasTo(other: RunFolder, logFolder = ''): Promise<void> {
    await copy(this.file('clips'), other.file('clips'));
    await copy(this.file('agentLogs'), join(other.file('agentLogs'), logFolder));
  }

  removeCall(callId: string): Promise<void> {
    return rm(join(this.file('calls'), callId), { recursive: true, force: true });
  }

  recording(callId: string): RecordingFile {
    return new RecordingFile(this.callFile(callId, 'recording'));
  }

  /** The plan goes last, as it marks a call as whole. */
  async writeRecord({ plan, events, heard }: CallRecord): Promise<void> {
    await this.writeHeard(plan.id, heard);
    await writeAtomically(this.callFile(plan.id, 'events'), toJsonLines(events));
    await this.writePlan(plan);
  }

  writeClip({ sha256, samples }: Clip): Promise<void> {
    return writeAtomically(this.clipFile(sha256), encodeWav(samples));
  }

  async readClip(sha256: string): Promise<Clip> {
    const clip = makeClip(ownWavSamples(await readFile(this.clipFile(sha256))));
    if (clip.sha256 === sha256) return clip;
    throw new CallbackError(
      `${this.clipFile(sha256)} has changed since the run.`,
      'Restore it, or choose another run.',
    );
  }

  /** A run that is resumed adds to its log. */
  async writeAgentLog(target: string, text: string): Promise<void> {
    const path = join(this.file('agentLogs'), `${encodeURIComponent(target)}.log`);
    await writeAtomically(path, (existsSync(path) ? await readFile(path, 'utf8') : '') + text);
  }

  private clipFile(sha256: string): string {
    return join(this.file('clips'), `${sha256}.wav`);
  }
}
