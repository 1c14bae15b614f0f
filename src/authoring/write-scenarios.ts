import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { Problem } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { idFromName } from '../scenario/find-files.ts';
import type { Project } from '../scenario/project.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { asYaml } from '../scenario/write-yaml.ts';
import type { NewScenario } from './test-builder.ts';

const MAX_ID_LENGTH = 80;

export interface WrittenScenario {
  /** As its source names it. */
  name: string;
  /** `unchanged`: that very file was there already. `skipped`: it makes no valid scenario, and `left_out` says why. */
  status: 'written' | 'unchanged' | 'skipped';
  file?: string;
  yaml?: string;
  left_out: string[];
}

export interface Destination {
  folder: string;
  /** The first comment of each file. */
  origin: string;
  agent?: string;
  isDryRun?: boolean;
}

function problemsOf({ data }: NewScenario, project: Project): string[] {
  const problems: Problem[] = [];
  loadScenarios([data], project, problems);
  return problems.map(({ message }) => message);
}

function textOf(id: string, { name, data, leftOut }: NewScenario, { origin, agent }: Destination): string {
  const comments = [`${origin}: ${name}`, ...leftOut.map((what) => `Not carried over: ${what}`)];
  return comments.map((line) => `# ${printable(line, 300)}\n`).join('') + asYaml({ id, agent, ...data });
}

/** The ids that the folder's files have taken. Some file systems ignore case. */
function idsIn(folder: string): Set<string> {
  return new Set(existsSync(folder) ? readdirSync(folder).map((name) => parse(name).name.toLowerCase()) : []);
}

/** Writes each as `<id>.yaml`. A name that is taken gets a number, so that nothing is ever overwritten. */
export async function writeScenarios(
  scenarios: readonly NewScenario[],
  destination: Destination,
  project: Project,
): Promise<WrittenScenario[]> {
  const { folder, isDryRun } = destination;
  const onDisk = idsIn(folder);
  const used = new Set<string>();
  const lastNumbers = new Map<string, number>();
  const place = async (scenario: NewScenario): Promise<Pick<WrittenScenario, 'status' | 'file' | 'yaml'>> => {
    const stem = idFromName(scenario.name)
      .toLowerCase()
      .slice(0, MAX_ID_LENGTH)
      .replace(/-+/g, '-')
      .replace(/[._-]+$/, '');
    for (let number = (lastNumbers.get(stem) ?? 0) + 1; ; number++) {
      const id = number === 1 ? stem : `${stem}-${number}`;
      const [file, yaml] = [join(folder, `${id}.yaml`), textOf(id, scenario, destination)];
      const isSame =
        onDisk.has(id) &&
        existsSync(file) &&
        (await readFile(file, 'utf8')).replaceAll('\r\n', '\n') === yaml;
      // A file named callback.yaml would be taken for the config.
      if (used.has(id) || id === 'callback' || (onDisk.has(id) && !isSame)) continue;
      used.add(id);
      lastNumbers.set(stem, number);
      if (!isSame && !isDryRun) {
        await mkdir(folder, { recursive: true });
        await writeFile(file, yaml, { flag: 'wx' });
      }
      return { status: isSame ? 'unchanged' : 'written', file, yaml };
    }
  };
  const written: WrittenScenario[] = [];
  for (const scenario of scenarios) {
    const { name, leftOut } = scenario;
    const problems = problemsOf(scenario, project);
    written.push(
      problems.length > 0
        ? { name, status: 'skipped', left_out: problems }
        : { name, ...(await place(scenario)), left_out: leftOut },
    );
  }
  return written;
}
