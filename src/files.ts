import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';

/** Readers see the old file or the whole new one, even after a crash or on a full disk. */
export async function writeAtomically(path: string, data: Parameters<typeof writeFile>[1]): Promise<void> {
  const partPath = `${path}.${randomUUID()}.part`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(partPath, data);
    await rename(partPath, path);
  } catch (error) {
    await rm(partPath, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

export function shownPath(path: string): string {
  const fromHere = relative('.', path);
  return fromHere.startsWith('..') ? resolve(path) : fromHere || '.';
}

/** A name in the system's temporary folder that nothing has. */
export function scratchPath(): string {
  return join(tmpdir(), `callback-${randomUUID()}`);
}
