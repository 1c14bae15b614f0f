import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CallbackError } from '../core/errors.ts';
import { isConfigName } from './project.ts';

function filesUnder(folder: string, seen: Set<string>): string[] {
  const entries = readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return entries.sort().flatMap((name) => {
    const path = join(folder, name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
      return isNew(path, seen) ? filesUnder(path, seen) : [];
    return /\.ya?ml$/i.test(name) && !isConfigName(name) ? [path] : [];
  });
}

function isNew(path: string, seen: Set<string>): boolean {
  const count = seen.size;
  return seen.add(realpathSync.native(path)).size > count;
}

/** The scenario files at or under some paths, each once, in a stable order. */
export function findScenarioFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new CallbackError(`There is no file or folder ${path}.`, 'Check the path.');
    const found = stats.isDirectory() ? filesUnder(path, new Set([realpathSync.native(path)])) : [path];
    if (found.length > 0) return found;
    throw new CallbackError(`There is no .yaml scenario in ${path}.`, '`callback init` writes an example.');
  });
  const seen = new Set<string>();
  return files.filter((file) => isNew(file, seen));
}
