import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type RecordedCaller, recordedCallerSchema } from '../core/persona.ts';
import { writeAtomically } from '../files.ts';
import { parseStored, toJson } from './stored-json.ts';

const REMEDY = 'Restore it, or record it anew with --record.';

/** Personas' lines, one file for each call. They are meant to be committed. */
export class RecordedCallers {
  constructor(private readonly folder: string) {}

  pathOf(callId: string): string {
    return join(this.folder, `${callId}.json`);
  }

  read(callId: string): RecordedCaller | undefined {
    const path = this.pathOf(callId);
    return existsSync(path) ? parseStored(readFileSync(path), recordedCallerSchema, path, REMEDY) : undefined;
  }

  write(callId: string, caller: RecordedCaller): Promise<void> {
    return writeAtomically(this.pathOf(callId), toJson(caller));
  }
}
