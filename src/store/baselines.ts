import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Baseline, baselineSchema } from '../core/baseline.ts';
import { CallbackError } from '../core/errors.ts';
import { SCENARIO_ID } from '../core/plan.ts';
import { printable, suggest } from '../core/text.ts';
import { writeAtomically } from '../files.ts';
import { readJson } from './stored-json.ts';

const ENDING = '.json';

/** A project's baselines, one file each. */
export class Baselines {
  constructor(private readonly folder: string) {}

  /** Resolves to the file's path. */
  async save(baseline: Baseline): Promise<string> {
    const path = this.pathOf(baseline.name);
    // One line for each list of values keeps a commit's diff short.
    const json = JSON.stringify(baseline, null, 2).replace(
      /\[\s+([-\d.e,\s]+?)\s+\]/g,
      (_, list) => `[${list.replace(/\s+/g, ' ')}]`,
    );
    await writeAtomically(path, `${json}\n`);
    return path;
  }

  async read(name: string): Promise<Baseline> {
    const path = this.pathOf(name);
    if (existsSync(path))
      return {
        ...(await readJson(path, baselineSchema, `Save it again with \`callback baseline save ${name}\`.`)),
        name,
      };
    const files = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const names = files.filter((file) => file.endsWith(ENDING)).map((file) => basename(file, ENDING));
    const remedy =
      names.length > 0 ? suggest(name, names) : `Make it from a run with \`callback baseline save ${name}\`.`;
    throw new CallbackError(`There is no baseline "${name}" in ${this.folder}.`, remedy);
  }

  /** Saving is the remedy for a damaged file, so that must not stand in its way. */
  readable(name: string): Promise<Baseline | undefined> {
    return this.read(name).catch(() => undefined);
  }

  private pathOf(name: string): string {
    if (SCENARIO_ID.test(name) && name.length <= 120) return join(this.folder, name + ENDING);
    throw new CallbackError(
      `"${printable(name, 60)}" cannot name a baseline, as it names a file.`,
      'Use letters, digits, ".", "_" and "-".',
    );
  }
}
