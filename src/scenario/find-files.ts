import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CallbackError } from '../core/errors.ts';
import { isConfigName } from './project.ts';

interface Wanted {
  matches(name: string): boolean;
  skips?(folder: string): boolean;
  /** What to say of a folder that has none. */
  noun: string;
  remedy: string;
}

function filesUnder(folder: string, wanted: Wanted, seen: Set<string>): string[] {
  const entries = readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return entries.sort().flatMap((name) => {
    const path = join(folder, name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      return isNew(path, seen) && !wanted.skips?.(path) ? filesUnder(path, wanted, seen) : [];
    return wanted.matches(name) ? [path] : [];
  });
}

function isNew(path: string, seen: Set<string>): boolean {
  const count = seen.size;
  return seen.add(realpathSync.native(path)).size > count;
}

/** The files at or under some paths, each once, in a stable order. */
export function findFiles(paths: readonly string[], wanted: Wanted): string[] {
  const files = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new CallbackError(`There is no file or folder ${path}.`, 'Check the path.');
    const found = stats.isDirectory()
      ? filesUnder(path, wanted, new Set([realpathSync.native(path)]))
      : [path];
    if (found.length > 0) return found;
    throw new CallbackError(`There is no ${wanted.noun} in ${path}.`, wanted.remedy);
  });
  const seen = new Set<string>();
  return files.filter((file) => isNew(file, seen));
}

export function findScenarioFiles(paths: readonly string[]): string[] {
  const matches = (name: string): boolean => /\.ya?ml$/i.test(name) && !isConfigName(name);
  return findFiles(paths, { matches, noun: '.yaml scenario', remedy: '`callback init` writes an example.' });
}

export function idFromName(name: string): string {
  const letters = name.normalize('NFKD').replace(/\p{M}/gu, '');
  return (
    letters
      .replace(/[^A-Za-z0-9._-]+/g, '-')
      .replace(/^[._-]+/, '')
      .slice(0, 120) || 'scenario'
  );
}
