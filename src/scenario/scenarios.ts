import { dirname, parse } from 'node:path';
import { isHum } from '../audio/hum.ts';
import { soundsOf } from '../chaos/index.ts';
import type { Problem } from '../core/errors.ts';
import type { PlannedEvent, Sound } from '../core/plan.ts';
import { packagePath } from '../package.ts';
import { AudioFiles } from './audio-files.ts';
import { findScenarioFiles } from './find-files.ts';
import type { Project } from './project.ts';
import { type ScenarioFile, scenarioSchema, unsupportedInScenario } from './scenario-schema.ts';
import { validate } from './validate.ts';
import { type Path, type Report, readYamlFile, type YamlDocument } from './yaml-file.ts';

export interface Scenario extends Omit<ScenarioFile, 'id' | 'chaos'> {
  id: string;
  script: Sound[];
  /** What the caller says into dead air. */
  probe: Sound;
  chaos: PlannedEvent[];
  /** The samples of each WAV that it names. */
  audio: Map<string, Int16Array>;
}

/** A caller made of WAV files probes with a recording, so that it needs no voice model. */
const RECORDED_PROBE: Sound = { audio: 'callback-hello.wav', text: 'Hello?' };

type Located<T> = T & { path: Path };

/** A default id counts events of its own type, so adding another kind does not shift its random stream. */
function eventsOf({ chaos }: ScenarioFile): Located<PlannedEvent>[] {
  const written = chaos.events.map((event, i) => ({ event, path: ['chaos', 'events', i] }));
  if (chaos.noise) written.unshift({ event: { noise: chaos.noise }, path: ['chaos', 'noise'] });
  const counts = new Map<string, number>();
  return written.map(({ event, path }) => {
    const [type, fields] = Object.entries(event)[0]!;
    const { id, ...params } = fields as { id?: string };
    counts.set(type, (counts.get(type) ?? 0) + 1);
    return { id: id ?? `${type}-${counts.get(type)}`, type, params, path };
  });
}

function idFromFileName(file: string): string {
  const letters = parse(file).name.normalize('NFKD').replace(/\p{M}/gu, '');
  return (
    letters
      .replace(/[^A-Za-z0-9._-]+/g, '-')
      .replace(/^[._-]+/, '')
      .slice(0, 120) || 'scenario'
  );
}

export function isEnglish(language: string): boolean {
  return /^(en([-_].*)?|english)$/i.test(language);
}

function checkEvents(events: Located<PlannedEvent>[], lineCount: number, report: Report): void {
  const ids = new Set<string>();
  for (const { id, type, params, path } of events) {
    if (ids.has(id)) report(path, `Two events have the id "${id}". Rename one.`);
    ids.add(id);
    const firstTurn = Number(params.turn ?? params.every);
    if (params.on !== 'agent_turn' && firstTurn > lineCount) {
      report(
        path,
        `This ${type} waits for line ${firstTurn}, but the script ends with line ${lineCount}. Choose an earlier turn.`,
      );
    }
  }
}

function resolveScenario(id: string, file: ScenarioFile, report: Report): Omit<Scenario, 'audio'> {
  const script = file.caller.script.map((line): Sound => (typeof line === 'string' ? { say: line } : line));
  const events = eventsOf(file);
  checkEvents(events, script.length, report);

  const { language } = file.caller;
  const needsVoice = [...script, ...events.flatMap(soundsOf)].some(
    ({ say }) => say !== undefined && !isHum(say),
  );
  if (needsVoice && !isEnglish(language)) {
    const message = `Speaking "${language}" is not supported yet: the voices are English. Play WAV files with "audio:".`;
    report(['caller', 'language'], message);
  }
  const probe = script.some(({ say }) => say) ? { say: RECORDED_PROBE.text } : RECORDED_PROBE;
  const chaos = events.map(({ path, ...event }) => event);
  return { ...file, id, script, probe, chaos };
}

export interface LoadOptions {
  /** Scenarios whose id it turns down are neither checked nor loaded. */
  selects?(id: string): boolean;
  /** Why a scenario's agent cannot be called, if that is to count as a problem. */
  checkAgent?(agent: string, document: YamlDocument): string | undefined;
}

/** Reads and checks every scenario under `paths`, adding all that is wrong with them to `problems`. */
export function loadScenarios(
  paths: readonly string[],
  project: Project,
  problems: Problem[],
  options: LoadOptions = {},
): Scenario[] {
  const audioFiles = new AudioFiles();
  const fileById = new Map<string, string>();
  const documents = findScenarioFiles(paths).flatMap((path) => readScenarioFile(path, problems));
  return documents.flatMap((document) => {
    const report: Report = (path, message) => void problems.push(document.problem(path, message));
    // What can be checked on the data as written is, so that a misspelt key hides no other problem.
    const { id: writtenId, agent } = document.data as Record<string, unknown>;
    const id = typeof writtenId === 'string' ? writtenId.trim() : idFromFileName(document.file);
    if (options.selects?.(id) === false) return [];
    // Ids name folders, and some file systems ignore case.
    const twin = fileById.get(id.toLowerCase());
    if (twin) report(['id'], `The id "${id}" is also used in ${twin}. Rename one.`);
    fileById.set(id.toLowerCase(), twin ?? document.file);
    const uncallable =
      typeof agent === 'string' && project.valid && options.checkAgent?.(agent.trim(), document);
    if (uncallable) report(['agent'], uncallable);
    const audio = audioFiles.namedIn(document.data, [dirname(document.file), project.root], report);

    const file = validate(scenarioSchema, document, problems, unsupportedInScenario);
    if (!file) return [];
    const scenario = resolveScenario(id, file, report);
    if (scenario.probe.audio) {
      for (const [name, samples] of audioFiles.namedIn(scenario.probe, [packagePath('models')], report))
        audio.set(name, samples);
    }
    return { ...scenario, audio };
  });
}

function readScenarioFile(file: string, problems: Problem[]): YamlDocument[] {
  const known = problems.length;
  const documents = readYamlFile(file, problems);
  if (documents.length === 0 && problems.length === known) {
    problems.push({
      file,
      line: 1,
      column: 1,
      message: 'The file is empty. A scenario needs caller.script.',
    });
  }
  return documents;
}
