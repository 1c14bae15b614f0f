import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { CallbackError } from '../core/errors.ts';
import { writeAtomically } from '../files.ts';
import { RUN_FILES, RunFolder } from './run-folder.ts';

/** A run made with --out leaves a file of this ending among the runs, holding its path. */
const POINTER = '.path';
const RUN_ID = /^\d{8}-\d{6}-\d{3}[0-9a-f]{4}$/;

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

/** Sorts by start time, to the millisecond. */
export function newRunId(startedAt: Date): string {
  const digits = startedAt.toISOString().replace(/\D/g, '');
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomBytes(2).toString('hex')}`;
}

/** A project's runs. */
export class Runs {
  constructor(private readonly folder: string) {}

  async create(runId: string, outDir: string | undefined): Promise<RunFolder> {
    const run = new RunFolder(resolve(outDir ?? join(this.folder, runId)));
    await mkdir(run.path, { recursive: true });
    if (outDir === undefined) return run;
    await this.makeRoom(run);
    await writeAtomically(join(this.folder, runId + POINTER), run.path);
    return run;
  }

  /** A run by its id, its folder or its results.json. Without one, the latest. */
  async find(idOrPath: string | undefined): Promise<RunFolder> {
    if (idOrPath === undefined) {
      for await (const run of this.newestFirst()) return run;
      throw new CallbackError(
        `There is no run in ${this.folder}.`,
        'Make one with `callback run`, or name its folder.',
      );
    }
    const atPath = new RunFolder(
      resolve(basename(idOrPath) === RUN_FILES.results ? dirname(idOrPath) : idOrPath),
    );
    if (existsSync(atPath.file('results'))) return atPath;
    const byId = RUN_ID.test(idOrPath) ? await this.byId(idOrPath) : undefined;
    if (byId) return byId;
    throw new CallbackError(
      `"${idOrPath}" is neither a run folder nor a run in ${this.folder}.`,
      'Check the id or path.',
    );
  }

  async *newestFirst(): AsyncGenerator<RunFolder> {
    const names = existsSync(this.folder) ? await readdir(this.folder) : [];
    const ids = new Set(names.map((name) => basename(name, POINTER)).filter((id) => RUN_ID.test(id)));
    for (const id of [...ids].sort().reverse()) {
      const run = await this.byId(id);
      if (run) yield run;
    }
  }

  private async byId(runId: string): Promise<RunFolder | undefined> {
    const pointer = join(this.folder, runId + POINTER);
    const run = new RunFolder(
      existsSync(pointer) ? await readFile(pointer, 'utf8') : join(this.folder, runId),
    );
    if (!existsSync(run.file('results'))) return undefined;
    // Another project's run may have taken over the folder since.
    return !existsSync(pointer) || (await readFile(run.file('results'), 'utf8')).includes(runId)
      ? run
      : undefined;
  }

  /** An earlier run in the same folder is moved among the others, so that it neither mixes in nor is lost. */
  private async makeRoom(run: RunFolder): Promise<void> {
    const taken = Object.values(RUN_FILES).filter((name) => existsSync(join(run.path, name)));
    if (taken.length === 0) return;
    const earlier = await run.readResults().catch(() => undefined);
    if (!earlier || !RUN_ID.test(earlier.run_id) || join(this.folder, earlier.run_id) === run.path) {
      throw new CallbackError(
        `${run.path} already holds ${taken.join(', ')}.`,
        'Give --out an empty or a new folder.',
      );
    }
    for (const name of taken)
      await cp(join(run.path, name), join(this.folder, earlier.run_id, name), { recursive: true });
    await rm(join(this.folder, earlier.run_id + POINTER), { force: true });
    for (const name of taken) await rm(join(run.path, name), { recursive: true });
  }
}
