import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeWav, ownWavSamples, WAV_HEADER_BYTES } from '../audio/wav.ts';
import { writeAtomically } from '../files.ts';

/** Rendered audio on disk, named by everything that decides its samples. */
export class ClipCache {
  private readonly loading = new Map<string, Promise<Int16Array>>();

  constructor(private readonly folder: string) {}

  /** The audio for `recipe`, rendered only if it is not cached. Callers that ask at once share the work. */
  get(recipe: readonly unknown[], render: () => Promise<Int16Array> | Int16Array): Promise<Int16Array> {
    const key = createHash('sha256').update(JSON.stringify(recipe)).digest('hex');
    const audio =
      this.loading.get(key) ??
      this.load(join(this.folder, `${key}.wav`), render).finally(() => this.loading.delete(key));
    this.loading.set(key, audio);
    return audio;
  }

  private async load(path: string, render: () => Promise<Int16Array> | Int16Array): Promise<Int16Array> {
    if (existsSync(path)) {
      const bytes = await readFile(path);
      const dataBytes = bytes.length - WAV_HEADER_BYTES;
      // A cut-off copy, as from an interrupted cache restore in CI, is rendered again.
      if (dataBytes > 0 && bytes.readUInt32LE(WAV_HEADER_BYTES - 4) === dataBytes)
        return ownWavSamples(bytes);
    }
    const samples = await render();
    await writeAtomically(path, encodeWav(samples));
    return samples;
  }
}
