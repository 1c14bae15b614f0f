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
import { type Path, readYamlFile, type YamlDocument } from './yaml-file.ts';

export interface Scenario extends Omit<ScenarioFile, 'id' | 'chaos'> {
  id: string;
  script: Sound[];
  /** What the caller says into dead air. */
  probe: Sound;
  chaos: PlannedEvent[];
  /** The samples of each WAV that it names. */
  audio: Map<string, Int16Array>;
  document: YamlDocument;
}

/** A caller made of WAV files probes with a recording, so that it needs no voice model. */
const RECORDED_PROBE = { audio: 'callback-hello.wav', text: 'Hello?' };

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

function checkEvents(
  events: Located<PlannedEvent>[],
  lineCount: number,
  report: (path: Path, message: string) => void,
) {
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

function resolveScenario(
  document: YamlDocument,
  file: ScenarioFile,
  folders: string[],
  files: AudioFiles,
  problems: Problem[],
): Scenario {
  const report = (path: Path, message: string): void => void problems.push(document.problem(path, message));
  const script = file.caller.script.map((line): Sound => (typeof line === 'string' ? { say: line } : line));
  const events = eventsOf(file);
  checkEvents(events, script.length, report);

  const probe: Sound = script.some(({ say }) => say) ? { say: RECORDED_PROBE.text } : RECORDED_PROBE;
  const sounds: Located<Sound>[] = [
    ...(probe.audio ? [{ ...probe, path: [] }] : []),
    ...script.map((sound, i) => ({ ...sound, path: ['caller', 'script', i] })),
    ...events.flatMap((event) => soundsOf(event).map((sound) => ({ ...sound, path: event.path }))),
  ];
  const audio = new Map<string, Int16Array>();
  for (const { audio: name, say, path } of sounds) {
    if (say !== undefined && !isHum(say) && !isEnglish(file.caller.language)) {
      report(
        path,
        `Speaking "${file.caller.language}" is not supported yet: the voices are English. Play a WAV with "audio:".`,
      );
    }
    if (name === undefined) continue;
    const found = files.get(name, folders);
    if ('problem' in found) report(path, `"${name}" ${found.problem}`);
    else audio.set(name, found.samples);
  }
  const chaos = events.map(({ path, ...event }) => event);
  return { ...file, id: file.id ?? idFromFileName(document.file), script, probe, chaos, audio, document };
}

/** Reads and checks every scenario under `paths`, adding all that is wrong with them to `problems`. */
export function loadScenarios(paths: readonly string[], project: Project, problems: Problem[]): Scenario[] {
  const audioFiles = new AudioFiles();
  const byId = new Map<string, Scenario>();
  for (const path of findScenarioFiles(paths)) {
    const known = problems.length;
    const documents = readYamlFile(path, problems);
    if (documents.length === 0 && problems.length === known) {
      problems.push({
        file: path,
        line: 1,
        column: 1,
        message: 'The file is empty. A scenario needs caller.script.',
      });
    }
    for (const document of documents) {
      const file = validate(scenarioSchema, document, problems, unsupportedInScenario);
      if (!file) continue;
      const scenario = resolveScenario(
        document,
        file,
        [dirname(path), project.root, packagePath('models')],
        audioFiles,
        problems,
      );
      // Ids name folders, and some file systems ignore case.
      const twin = byId.get(scenario.id.toLowerCase());
      if (twin)
        problems.push(
          document.problem(
            ['id'],
            `The id "${scenario.id}" is also used in ${twin.document.file}. Rename one.`,
          ),
        );
      else byId.set(scenario.id.toLowerCase(), scenario);
    }
  }
  return [...byId.values()];
}
