import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CallbackError, type Problem } from '../core/errors.ts';
import type { ProfileName } from '../core/profiles.ts';
import { plural } from '../core/text.ts';
import { shownPath } from '../files.ts';
import { analyzeRecordings } from '../runner/recorded/analyze.ts';
import { type Channel, type FoundCall, findCalls, isRunFolder } from '../runner/recorded/find-calls.ts';
import { type ImportedCall, importRecording } from '../runner/recorded/import-call.ts';
import { rejudge } from '../runner/rejudge.ts';
import { refuseProblems } from '../scenario/open-project.ts';
import { readStandard } from '../scenario/standard.ts';
import { isRunId, Runs } from '../store/runs.ts';
import {
  asRun,
  type CommonOptions,
  languageOf,
  type OutputOptions,
  projectOf,
  type Run,
  runnerOptions,
} from './options.ts';
import type { Expect } from './scenario.ts';

interface RecordingOptions {
  /** By default `right`. */
  agentChannel?: Channel;
  /** Of both sides. By default `en`. */
  language?: string;
}

export interface AnalyzeOptions extends OutputOptions, RecordingOptions {
  /** `false` skips recognition. */
  words?: boolean;
  /** `false` leaves the report's audio for later. */
  audio?: boolean;
  profile?: ProfileName;
  /** Limits, facts and phrases, or a YAML file that has them under `expect`. */
  expect?: Expect | string;
}

export interface ImportOptions extends CommonOptions, RecordingOptions {
  /** The scenario file to write, or its folder. By default the project's scenarios folder. */
  out?: string;
  /** Keep only the caller's words, for a synthetic voice to say. */
  text?: boolean;
  /** The target's name or the URL that the scenario is to call. */
  agent?: string;
}

function outlineOf(calls: readonly FoundCall[], agentChannel: Channel): string {
  const { source } = calls[0]!;
  if (calls.length > 1 || 'stereo' in source)
    return `${plural(calls.length, 'recording')}, with the agent on the ${agentChannel}`;
  return `${source.caller} as the caller and ${source.agent} as the agent`;
}

/** Judges recordings, given as files or folders. Given a run's folder or id, it judges that run again under today's limits. */
export async function analyze(given: string | readonly string[], options: AnalyzeOptions = {}): Promise<Run> {
  const paths = [given].flat();
  if (paths.length === 0) throw new CallbackError('There is nothing to analyse.', 'Name a file or a folder.');
  const { agentChannel = 'right', words = true, audio = true, profile, expect } = options;
  const problems: Problem[] = [];
  const project = projectOf(options, problems);
  const language = languageOf(options);
  const standard =
    expect === undefined ? undefined : readStandard(expect, { language, config: project.config }, problems);
  refuseProblems(problems);
  if (!words && Object.values(standard?.words ?? {}).flat().length > 0)
    throw new CallbackError('The facts, phrases and criteria in "expect" need words.', 'Drop --no-words.');

  const runOptions = runnerOptions(project, options);
  const stored = paths.find((path) => isRunFolder(path) || (isRunId(path) && !existsSync(path)));
  if (stored !== undefined) {
    if (paths.length > 1)
      throw new CallbackError(`${stored} is a run, and a run is judged again alone.`, 'Give it by itself.');
    const source = await new Runs(project.runsDir).find(stored);
    return asRun(await rejudge(source, { profile, standard, isSilent: !audio }, runOptions), project);
  }
  const calls = await findCalls(paths, agentChannel);
  runOptions.observer.planned(`Analysing ${outlineOf(calls, agentChannel)}`, calls.length);
  return asRun(
    await analyzeRecordings(
      calls,
      { language, hearsWords: words, isSilent: !audio, profile, standard },
      runOptions,
    ),
    project,
  );
}

/** Writes a scenario in which the caller of a recording calls again. The recording is one file, or two mono ones. */
export async function importCall(
  given: string | readonly string[],
  options: ImportOptions = {},
): Promise<ImportedCall> {
  const { agentChannel = 'right', text = false, agent } = options;
  const problems: Problem[] = [];
  const project = projectOf(options, problems);
  refuseProblems(problems);
  const calls = await findCalls([given].flat(), agentChannel);
  if (calls.length !== 1)
    throw new CallbackError(`That is ${plural(calls.length, 'call')}.`, 'Import one at a time.');

  const { out = shownPath(join(project.root, 'scenarios')) } = options;
  const file = /\.ya?ml$/i.test(out) ? out : join(out, `${calls[0]!.id}.yaml`);
  const runOptions = runnerOptions(project, options);
  runOptions.observer.planned(`Importing ${outlineOf(calls, agentChannel)}`, 1);
  return importRecording(
    calls[0]!,
    { file, keepsAudio: !text, language: languageOf(options), agent },
    runOptions,
  );
}
