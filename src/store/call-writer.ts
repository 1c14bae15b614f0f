import { type FileHandle, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toBytes } from '../audio/pcm.ts';
import { wavHeader } from '../audio/wav.ts';
import type { CallEvent } from '../core/events.ts';
import type { Plan } from '../core/plan.ts';
import { toJson, toJsonLines } from './stored-json.ts';

export const CALL_FILES = {
  recording: 'call.wav',
  events: 'events.jsonl',
  plan: 'plan.json',
  heard: 'heard.json',
  state: 'state.json',
  opinion: 'opinion.json',
  playback: 'call.mp3',
  peaks: 'peaks.bin',
};

/** Streams one call to disk. Its folder gets its name only when the call is whole. */
export class CallWriter {
  private readonly partFolder: string;
  private writing: Promise<FileHandle | undefined> = Promise.resolve(undefined);
  private failure: unknown;
  private dataBytes = 0;

  constructor(
    private readonly folder: string,
    private readonly onError: (error: unknown) => void,
  ) {
    this.partFolder = `${folder}.part`;
  }

  /** Returns at once. A failure goes to `onError`, and is thrown by `finish`. */
  append(stereo: Int16Array): void {
    this.writing = this.writing.then(async (opened) => {
      if (this.failure) return opened;
      let file = opened;
      try {
        file ??= await this.openRecording();
        if (this.dataBytes === 0) await file.writeFile(wavHeader(2, 0));
        await file.writeFile(toBytes(stereo));
        this.dataBytes += stereo.byteLength;
      } catch (error) {
        this.failure = Object.assign(error as Error, { path: join(this.folder, CALL_FILES.recording) });
        this.onError(error);
      }
      return file;
    });
  }

  /** For a source that is faster than the disk. */
  async drained(): Promise<void> {
    await this.writing;
    if (this.failure) throw this.failure;
  }

  /** A user's recording has no plan or events until it has been listened to. */
  async finish(call?: { plan: Plan; events: readonly CallEvent[] }): Promise<void> {
    const file = await this.writing;
    try {
      if (this.failure) throw this.failure;
      await file?.write(wavHeader(2, this.dataBytes), 0, undefined, 0);
      await file?.close();
      await mkdir(this.partFolder, { recursive: true });
      if (call) await writeFile(join(this.partFolder, CALL_FILES.plan), toJson(call.plan));
      if (call) await writeFile(join(this.partFolder, CALL_FILES.events), toJsonLines(call.events));
      await rename(this.partFolder, this.folder);
    } catch (error) {
      // On a full disk, this makes room for the results of the calls that did finish.
      await this.discard();
      throw error;
    }
  }

  async discard(): Promise<void> {
    await (await this.writing)?.close();
    await rm(this.partFolder, { recursive: true, force: true });
  }

  private async openRecording(): Promise<FileHandle> {
    await mkdir(this.partFolder, { recursive: true });
    return open(join(this.partFolder, CALL_FILES.recording), 'w');
  }
}
