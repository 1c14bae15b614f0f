import type { Comparison } from '../analysis/compare-calls.ts';
import { CallbackError, type Problem } from '../core/errors.ts';
import type { Plugins } from '../core/plugins.ts';
import type { ProfileName } from '../core/profiles.ts';
import { plural } from '../core/text.ts';
import { packagePath } from '../package.ts';
import { compareWith } from '../runner/compare-with.ts';
import { planWork, type Work } from '../runner/jobs.ts';
import { replay as replayCall } from '../runner/replay.ts';
import { run as runWork } from '../runner/run.ts';
import { ownScenarioPaths, refuseProblems } from '../scenario/open-project.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { type Agent, type DialFlags, whyUncallable } from '../scenario/targets.ts';
import { asRun, type OutputOptions, projectOf, type Run, runnerOptions } from './options.ts';
import type { Scenario } from './scenario.ts';

export interface CallOptions extends OutputOptions, DialFlags, Plugins {
  /** A target's name, a URL, or your own transport. */
  agent?: Agent;
}

export interface RunOptions extends CallOptions {
  seed?: number;
  trials?: number;
  concurrency?: number;
  profile?: ProfileName;
  /** Also fail on a regression from the baseline with this name. */
  baseline?: string;
  /** Run only the scenarios whose id matches. */
  grep?: RegExp;
  /** Run the built-in suite, even in a project with scenarios. */
  builtin?: boolean;
}

function agentsOf({ jobs }: Work): string {
  const names = jobs.map(({ target: { label, transport } }) =>
    ['websocket', 'custom'].includes(transport) ? label : `${label} over ${transport}`,
  );
  return [...new Set(names)].join(', ');
}

/**
 * Calls an agent. Each scenario is data, or a path to a file or folder. With none, it runs the project's, or else the
 * built-in suite. It rejects for bad input; a failing agent, or one that cannot be reached, shows in the verdict.
 */
export async function run(
  given: Scenario | string | readonly (Scenario | string)[] = [],
  options: RunOptions = {},
): Promise<Run> {
  const problems: Problem[] = [];
  const named = [given].flat();
  const project = projectOf(
    options,
    problems,
    named.find((source) => typeof source === 'string'),
  );
  const sources = named.length > 0 || options.builtin ? named : ownScenarioPaths(project);
  const isBuiltIn = sources.length === 0;
  if (options.builtin || isBuiltIn) sources.push(packagePath('suites', 'builtin'));

  const { grep = /(?:)/, agent, transport, seed = 0, baseline } = options;
  const scenarios = loadScenarios(sources, project, problems, {
    selects: (id) => id.search(grep) >= 0,
    checkAgent: (written) => (agent === undefined ? whyUncallable(written, project, transport) : undefined),
  });
  refuseProblems(problems);
  if (scenarios.length === 0)
    throw new CallbackError(`No scenario's id matches "${grep.source}".`, 'Change --grep.');

  const planned = planWork(scenarios, project, { ...options, seed });
  const work = baseline === undefined ? planned : await compareWith(baseline, planned, project);
  const callCount = work.jobs.reduce((count, { drafts }) => count + drafts.length, 0);
  const what = plural(scenarios.length, isBuiltIn ? 'built-in scenario' : 'scenario');
  const runOptions = runnerOptions(project, options);
  runOptions.observer.planned(
    `Running ${what}, ${plural(callCount, 'call')}, against ${agentsOf(work)}`,
    callCount,
  );
  return asRun(await runWork(work, runOptions), project);
}

export interface Replay extends Run {
  original_run_id: string;
  /** How the caller's lines and the disturbances differed, if they did. Absent if the call could not be placed. */
  comparison?: Comparison;
}

/** Places a saved call again. `run` is a run's id or folder; by default the latest that has the call. */
export async function replay(callId: string, options: CallOptions & { run?: string } = {}): Promise<Replay> {
  const problems: Problem[] = [];
  const project = projectOf(options, problems);
  refuseProblems(problems);
  const finished = await replayCall({ ...options, callId }, runnerOptions(project, options));
  return {
    ...asRun(finished, project),
    original_run_id: finished.originalRunId,
    comparison: finished.comparison,
  };
}
