import { basename, join } from 'node:path';
import { freeTextTests } from '../authoring/formats/free-text.ts';
import { generated, variations } from '../authoring/generate.ts';
import { readTests } from '../authoring/read-tests.ts';
import type { NewScenario, TestBuilder } from '../authoring/test-builder.ts';
import { type WrittenScenario, writeScenarios } from '../authoring/write-scenarios.ts';
import { GENERATED } from '../core/bounds.ts';
import { CallbackError, explain, type Problem } from '../core/errors.ts';
import { redactUrl } from '../core/secrets.ts';
import { isAgentUrl } from '../core/target.ts';
import { plural } from '../core/text.ts';
import { shownPath } from '../files.ts';
import type { RunOptions } from '../runner/run-options.ts';
import { refuseProblems } from '../scenario/open-project.ts';
import type { Project } from '../scenario/project.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { type CommonOptions, languageOf, projectOf, runnerOptions } from './options.ts';

const HEADINGS_HINT = 'A sheet needs headings such as "Test", "Caller says" and "Agent should say".';

export interface AuthoringOptions extends CommonOptions {
  /** The folder to write to. By default the project's scenarios folder. */
  out?: string;
  /** The target's name or the URL that the scenarios are to call. */
  agent?: string;
  /** Write nothing. */
  dryRun?: boolean;
}

export interface GenerateOptions extends AuthoringOptions {
  /** By default 8. */
  count?: number;
  /** A scenario file to make variations of. */
  like?: string;
  seed?: number;
  /** Of the calls. By default `en`. */
  language?: string;
}

export interface Authored {
  scenarios: WrittenScenario[];
  notices: string[];
  /** Why it stopped short. What had been made by then is written. */
  problem?: string;
}

function openProject(options: AuthoringOptions): {
  project: Project;
  runOptions: RunOptions;
  folder: string;
} {
  const problems: Problem[] = [];
  const project = projectOf(options, problems);
  refuseProblems(problems);
  const { agent, out = shownPath(join(project.root, 'scenarios')) } = options;
  if (agent !== undefined && isAgentUrl(agent) && URL.canParse(agent) && redactUrl(agent) !== agent)
    throw new CallbackError(
      'That URL holds a secret, and scenario files are meant to be committed.',
      'Give the name of a target.',
    );
  return { project, runOptions: runnerOptions(project, options), folder: out };
}

async function readByModel(
  file: string,
  text: string,
  { models, observer, signal }: RunOptions,
): Promise<TestBuilder[]> {
  const { missingKey } = models.serviceFor('llm');
  if (missingKey)
    throw new CallbackError(
      `${file} is in no format that can be read without a model, and ${missingKey} is not set.`,
      `${HEADINGS_HINT} For other files set that key, choose another provider, or use --local.`,
    );
  const model = await models.open('llm');
  const onPiece = (number: number, count: number): void =>
    observer.news(`${model.name} reads ${file}, piece ${number} of ${count}`);
  return freeTextTests(text, model, { signal, onPiece });
}

/** Writes a scenario for each test in another tool's file, a sheet or free text. It overwrites nothing. */
export async function importTests(file: string, options: AuthoringOptions = {}): Promise<Authored> {
  const { project, runOptions, folder } = openProject(options);
  const reading = await readTests(file);
  const { format, tests, notes } =
    'text' in reading
      ? { format: 'free text', tests: await readByModel(file, reading.text, runOptions), notes: [] }
      : reading;
  if (tests.length === 0) throw new CallbackError(`${file} holds no test.`, `It was read as ${format}.`);
  const destination = {
    folder,
    origin: `Imported from ${basename(file)}`,
    agent: options.agent,
    isDryRun: options.dryRun,
  };
  const scenarios = await writeScenarios(
    tests.map((test) => test.build()),
    destination,
    project,
  );
  const notices = [
    `Read ${file} as ${format}: ${plural(tests.length, 'test')}.`,
    ...notes,
    runOptions.models.spending.summary ?? [],
  ];
  return { scenarios, notices: notices.flat() };
}

function originalOf(file: string, project: Project): Scenario {
  const problems: Problem[] = [];
  const scenarios = loadScenarios([file], project, problems);
  refuseProblems(problems);
  if (scenarios.length === 1) return scenarios[0]!;
  throw new CallbackError(
    `Variations are of one scenario, and ${file} has ${scenarios.length}.`,
    'Name one file.',
  );
}

/** Has a model write scenarios for the agent that `description` tells of, or variations of one that there is. */
export async function generate(
  description: string | undefined,
  options: GenerateOptions = {},
): Promise<Authored> {
  const { count = GENERATED.usual, seed = 0, like, agent, dryRun: isDryRun } = options;
  if (!description?.trim() && like === undefined)
    throw new CallbackError(
      'There is nothing to write scenarios from.',
      'Describe the agent, or name a scenario with --like.',
    );
  const { project, runOptions, folder } = openProject(options);
  const { models, signal, observer } = runOptions;
  const original = like === undefined ? undefined : originalOf(like, project);
  const order = { count, seed, language: languageOf(options), model: await models.open('llm'), signal };
  const batches = original ? variations(original, description, order) : generated(description!, order);
  const made: NewScenario[] = [];
  let problem: string | undefined;
  try {
    for await (const batch of batches) observer.news(`${made.push(...batch)} of ${count} written`);
    if (made.length < count)
      problem = `The model gave only ${plural(made.length, 'different scenario')}. Choose a stronger one.`;
  } catch (error) {
    problem = explain(signal.aborted ? signal.reason : error);
  }
  const scenarios = await writeScenarios(
    made,
    { folder, origin: `Written by ${order.model.name}`, agent, isDryRun },
    project,
  );
  return { scenarios, notices: [models.spending.summary ?? []].flat(), problem };
}
