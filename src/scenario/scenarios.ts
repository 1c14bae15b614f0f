import { dirname, parse } from 'node:path';
import { InputError, type Problem } from '../core/errors.ts';
import { packagePath } from '../package.ts';
import { AudioFiles } from './audio-files.ts';
import { findScenarioFiles, idFromName } from './find-files.ts';
import type { Project } from './project.ts';
import { resolveScenario, type Scenario } from './resolve-scenario.ts';
import { scenarioSchema } from './scenario-schema.ts';
import { validate } from './validate.ts';
import { documentOf, type Report, readYamlFile, type YamlDocument } from './yaml-file.ts';

export interface LoadOptions {
  /** Scenarios whose id it turns down are neither checked nor loaded. */
  selects?(id: string): boolean;
  /** Why a scenario's agent cannot be called, if that is to count as a problem. */
  checkAgent?(agent: string, document: YamlDocument): string | undefined;
}

/** Reads and checks every scenario, given as data or under a path, adding all that is wrong with them to `problems`. */
export function loadScenarios(
  sources: readonly (string | object)[],
  project: Project,
  problems: Problem[],
  options: LoadOptions = {},
): Scenario[] {
  const audioFiles = new AudioFiles();
  const fileById = new Map<string, string>();
  const paths = sources.filter((source) => typeof source === 'string');
  const given = sources.filter((source) => typeof source !== 'string');
  const documents = [
    ...findScenarioFiles(paths).flatMap((path) => readScenarioFile(path, problems)),
    ...given.flatMap((data, i) =>
      documentOf(data, given.length > 1 ? `scenario ${i + 1}` : 'scenario', problems),
    ),
  ];
  return documents.flatMap((document) => {
    const report: Report = (path, message) => void problems.push(document.problem(path, message));
    // What can be checked on the data as written is, so that a misspelt key hides no other problem.
    const { id: writtenId, agent } = document.data as Record<string, unknown>;
    const id = typeof writtenId === 'string' ? writtenId.trim() : idFromName(parse(document.file).name);
    if (options.selects?.(id) === false) return [];
    // Ids name folders, and some file systems ignore case.
    const twin = fileById.get(id.toLowerCase());
    if (twin) report(['id'], `The id "${id}" is also used in ${twin}. Rename one.`);
    fileById.set(id.toLowerCase(), twin ?? document.file);
    const uncallable =
      typeof agent === 'string' && project.valid && options.checkAgent?.(agent.trim(), document);
    if (uncallable) report(['agent'], uncallable);
    const audio = audioFiles.namedIn(document.data, [dirname(document.file), project.root], report);

    const file = validate(scenarioSchema, document, problems);
    if (!file) return [];
    const scenario = resolveScenario(id, file, report);
    if (scenario.probe.audio) {
      for (const [name, samples] of audioFiles.namedIn(scenario.probe, [packagePath('models')], report))
        audio.set(name, samples);
    }
    return { ...scenario, audio, written: document.data as Scenario['written'] };
  });
}

/** A scenario that a program has made from another, and that plays no other files. */
export function variantOf({ audio, probe }: Scenario, id: string, data: object): Scenario {
  const problems: Problem[] = [];
  const document = documentOf(data, id, problems)[0]!;
  const file = validate(scenarioSchema, document, problems);
  const report: Report = (path, message) => void problems.push(document.problem(path, message));
  const scenario = file && resolveScenario(id, file, report);
  if (!scenario || problems.length > 0) throw new InputError(problems);
  return { ...scenario, audio, probe, written: document.data as Scenario['written'] };
}

function readScenarioFile(file: string, problems: Problem[]): YamlDocument[] {
  const known = problems.length;
  const documents = readYamlFile(file, problems);
  if (documents.length === 0 && problems.length === known) {
    problems.push({
      file,
      line: 1,
      column: 1,
      message: 'The file is empty. A scenario needs caller.script or caller.goal.',
    });
  }
  return documents;
}
