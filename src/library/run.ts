import type { Comparison } from '../analysis/compare-calls.ts';
import { CallbackError, type Problem } from '../core/errors.ts';
import type { RecordingMode } from '../core/persona.ts';
import { plural } from '../core/text.ts';
import { packagePath } from '../package.ts';
import { compareWith } from '../runner/compare-with.ts';
import { replay as replayCall } from '../runner/replay.ts';
import { run as runWork } from '../runner/run.ts';
import { shardOf } from '../runner/shard.ts';
import { runText } from '../runner/text/run-text.ts';
import { ownScenarioPaths, refuseProblems } from '../scenario/open-project.ts';
import { agentsOf, type CallOptions, chooseWork, type Sources, type WorkOptions } from './choose-work.ts';
import { asRun, projectOf, type Run, runnerOptions } from './options.ts';

export interface RunOptions extends WorkOptions {
  trials?: number;
  concurrency?: number;
  /** Also fail on a regression from the baseline with this name. */
  baseline?: string;
  /** Run the built-in suite, even in a project with scenarios. */
  builtin?: boolean;
  /** Place only one part of the calls, for `merge`. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** Whether personas' lines are recorded and replayed. By default the config's, else `auto`. */
  recorded?: RecordingMode;
  /** Type the calls to the target's `chat`, or to the URL of a chat endpoint. */
  text?: boolean;
  /** A file with a prompt. The calls are typed to the project's model under it. */
  prompt?: string;
}

/**
 * Calls an agent. With no scenarios given, it runs the project's, or else the built-in suite. It rejects for bad
 * input; a failing agent, or one that cannot be reached, shows in the verdict.
 */
export async function run(given: Sources = [], options: RunOptions = {}): Promise<Run> {
  const { baseline, builtin, shard, prompt } = options;
  if (prompt !== undefined && options.agent !== undefined)
    throw new CallbackError('--prompt and --agent both name the agent.', 'Give only one.');
  const text = options.text || prompt !== undefined;
  let isBuiltIn = false;
  const { project, work: planned } = chooseWork(given, { ...options, text }, (named, found) => {
    const sources = named.length > 0 || builtin ? named : ownScenarioPaths(found);
    isBuiltIn = sources.length === 0;
    return builtin || isBuiltIn ? [...sources, packagePath('suites', 'builtin')] : sources;
  });
  const whole = baseline === undefined ? planned : await compareWith(baseline, planned, project);
  const work = shard ? shardOf(whole, shard) : whole;
  const callCount = work.jobs.reduce((count, { drafts }) => count + drafts.length, 0);
  const part = shard ? `shard ${shard.index}/${shard.count}: ` : '';
  const what = `${part}${plural(work.jobs.length, isBuiltIn ? 'built-in scenario' : 'scenario')}`;
  const isReplay = (options.recorded ?? project.config.recorded) === 'replay';
  const runOptions = { ...runnerOptions(project, options), isReplay };
  runOptions.observer.planned(
    `Running ${what}, ${plural(callCount, 'call')}, against ${agentsOf(work)}`,
    callCount,
  );
  return asRun(await (text ? runText : runWork)(work, runOptions), project);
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
