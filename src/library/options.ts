import { z } from 'zod';
import {
  GENERATED,
  HUNT_CALLS,
  HUNT_MINUTES,
  MAX_CONCURRENCY,
  MAX_ROUNDS,
  MAX_TRIALS,
  WIRE_RATE_HZ,
} from '../core/bounds.ts';
import { CallbackError, type Problem } from '../core/errors.ts';
import { languageCode } from '../core/languages.ts';
import { MARGIN_NAMES } from '../core/margins.ts';
import { RECORDING_MODES } from '../core/persona.ts';
import type { Plugins } from '../core/plugins.ts';
import { PROFILE_NAMES } from '../core/profiles.ts';
import type { Results } from '../core/results.ts';
import { TRANSPORT_NAMES } from '../core/transports.ts';
import { LanguageModels } from '../runner/language-models.ts';
import type { RunObserver, RunOptions } from '../runner/run-options.ts';
import type { FinishedRun } from '../runner/run-record.ts';
import { projectFor } from '../scenario/open-project.ts';
import type { Project } from '../scenario/project.ts';
import { validate } from '../scenario/validate.ts';

export interface CommonOptions {
  /** The callback.yaml to use. By default the nearest one. */
  config?: string;
  /** Aborting it hangs up. The calls that had finished are kept. */
  signal?: AbortSignal;
  observer?: Partial<RunObserver>;
  /** Ask Ollama on this machine, in place of any other language model. */
  local?: boolean;
}

export interface OutputOptions extends CommonOptions, Pick<Plugins, 'checks'> {
  /** The run folder. By default a new one under .callback/runs. */
  out?: string;
}

/** A run's results.json, and where the run is. */
export interface Run extends Results {
  folder: string;
  report: string;
  /** The callback.yaml that was used. */
  config?: string;
  /** Why the outputs are not all on disk. */
  write_problem?: string;
}

/** The command line checks these itself. A program in JavaScript has nothing else that would. */
const valuesSchema = z.object({
  seed: z.int().optional(),
  trials: z.int().min(1).max(MAX_TRIALS).optional(),
  concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional(),
  levels: z.array(z.int().min(1).max(MAX_CONCURRENCY)).min(1).optional(),
  max: z.int().min(1).max(MAX_CONCURRENCY).optional(),
  count: z.int().min(1).max(GENERATED.max).optional(),
  rounds: z.int().min(1).max(MAX_ROUNDS).optional(),
  maxCalls: z.int().min(HUNT_CALLS.min).max(HUNT_CALLS.max).optional(),
  maxMinutes: z.number().min(HUNT_MINUTES.min).max(HUNT_MINUTES.max).optional(),
  margins: z.union([z.boolean(), z.array(z.enum(MARGIN_NAMES))]).optional(),
  shard: z
    .object({ index: z.int().min(1), count: z.int().min(1) })
    .refine(({ index, count }) => index <= count, 'must have an index from 1 to its count.')
    .optional(),
  sampleRate: z.int().min(WIRE_RATE_HZ.min).max(WIRE_RATE_HZ.max).optional(),
  transport: z.enum(TRANSPORT_NAMES).optional(),
  profile: z.enum(PROFILE_NAMES).optional(),
  recorded: z.enum(RECORDING_MODES).optional(),
  agentChannel: z.enum(['left', 'right']).optional(),
});

const ignore = (): void => {};

/** The project that some options name, adding what is wrong with it or with them to `problems`. */
export function projectOf(options: CommonOptions, problems: Problem[], nearPath?: string): Project {
  const problem = (_: unknown, message: string): Problem => ({
    file: 'options',
    line: 0,
    column: 0,
    message,
  });
  validate(valuesSchema, { file: 'options', data: options, problem }, problems);
  return projectFor(options, problems, nearPath);
}

export function languageOf({ language = 'en' }: { language?: string }): string {
  const code = languageCode(language);
  if (code) return code;
  throw new CallbackError(
    `"${language}" is not a known language.`,
    'Give its two-letter code, such as "es".',
  );
}

export function runnerOptions(
  project: Project,
  options: OutputOptions & Plugins & { concurrency?: number },
): RunOptions {
  const { observer = {}, signal = new AbortController().signal, checks, disturbances } = options;
  return {
    project,
    signal,
    outDir: options.out,
    concurrency: options.concurrency,
    plugins: { checks, disturbances },
    models: new LanguageModels(project, options.local),
    observer: {
      download: observer.download?.bind(observer) ?? ignore,
      planned: observer.planned?.bind(observer) ?? ignore,
      preparing: observer.preparing?.bind(observer) ?? ignore,
      callStarted: observer.callStarted?.bind(observer) ?? ignore,
      levelFinished: observer.levelFinished?.bind(observer) ?? ignore,
      news: observer.news?.bind(observer) ?? ignore,
      callFinished: observer.callFinished?.bind(observer) ?? ignore,
    },
  };
}

export function asRun({ results, folder, writeProblem }: FinishedRun, { configFile }: Project): Run {
  return {
    ...results,
    folder: folder.path,
    report: folder.file('report'),
    config: configFile,
    write_problem: writeProblem,
  };
}
