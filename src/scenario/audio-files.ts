import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { blockLevelsDb, loudestDb } from '../audio/level.ts';
import { decodeWav } from '../audio/wav.ts';
import { isBedFile } from '../chaos/noise.ts';
import { explain } from '../core/errors.ts';
import { FRAME_SAMPLES } from '../core/time.ts';
import type { Path, Report } from './yaml-file.ts';

const MAX_WAV_MB = 64;
const SILENT_DB = -75;

/** A file's samples, or the end of a sentence that says why it cannot be played. */
type AudioFile = { samples: Int16Array } | { problem: string };

function read(path: string): AudioFile {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_WAV_MB * 1e6) return { problem: `is over ${MAX_WAV_MB} MB. Cut it down.` };
    bytes = readFileSync(path);
  } catch (error) {
    return { problem: `cannot be read. ${explain(error)}` };
  }
  try {
    const samples = decodeWav(bytes);
    const silent = loudestDb(blockLevelsDb(samples, FRAME_SAMPLES)) < SILENT_DB;
    return silent ? { problem: 'is silent. Use a file with sound in it.' } : { samples };
  } catch (error) {
    return {
      problem: `is not a WAV file that can be played (${explain(error)}). Save it as 16-bit PCM WAV.`,
    };
  }
}

/** Each file that stands under an `audio` or `bed` key, with its place. */
export function fileNamesIn(value: unknown, path: Path): [name: string, path: Path][] {
  if (typeof value === 'object' && value !== null) {
    const stepTo = (key: string): PropertyKey => (Array.isArray(value) ? Number(key) : key);
    const entries = Object.entries(value).filter(([key]) => !['knows', 'updates', 'expect'].includes(key));
    return entries.flatMap(([key, item]) => fileNamesIn(item, [...path, stepTo(key)]));
  }
  const key = path.findLast((step) => typeof step === 'string');
  const isFile = typeof value === 'string' && (key === 'audio' || (key === 'bed' && isBedFile(value)));
  return isFile ? [[value.trim(), path]] : [];
}

/** The WAV files that scenarios name, each decoded once. */
export class AudioFiles {
  private readonly files = new Map<string, AudioFile>();

  /** The samples of every file that some scenario data names, looked for in each folder in turn. */
  namedIn(data: unknown, folders: readonly string[], report: Report): Map<string, Int16Array> {
    const audio = new Map<string, Int16Array>();
    for (const [name, path] of fileNamesIn(data, [])) {
      const file = this.get(name, folders);
      if ('problem' in file) report(path, `"${name}" ${file.problem}`);
      else audio.set(name, file.samples);
    }
    return audio;
  }

  private get(name: string, folders: readonly string[]): AudioFile {
    const candidates = folders.map((folder) => resolve(folder, name.replaceAll('\\', '/')));
    const path = candidates.find((candidate) => existsSync(candidate)) ?? candidates[0]!;
    const file = this.files.get(path) ?? read(path);
    this.files.set(path, file);
    return file;
  }
}
