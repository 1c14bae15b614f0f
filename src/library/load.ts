import { plural } from '../core/text.ts';
import { packagePath } from '../package.ts';
import { levelsFor, load as loadWork, trialsAt } from '../runner/load.ts';
import { agentsOf, chooseWork, type Sources, type WorkOptions } from './choose-work.ts';
import { asRun, type Run, runnerOptions } from './options.ts';

export interface LoadOptions extends WorkOptions {
  /** The numbers of calls at once to try. By default 1, 2, 4 and so on up to `max`. */
  levels?: number[];
  /** By default the target's own limit, else 16. */
  max?: number;
  /** How many calls each line places at a level, one after another. By default 1. */
  rounds?: number;
  /** Go on past the level at which the agent breaks. */
  keepGoing?: boolean;
}

/** Calls an agent with more and more calls at once. With no scenarios given, it uses a short built-in one. */
export async function load(given: Sources = [], options: LoadOptions = {}): Promise<Run> {
  const { project, work } = chooseWork(
    given,
    { ...options, trials: 1, recorded: 'replay', isUnjudged: true },
    (named) => (named.length > 0 ? named : [packagePath('suites', 'builtin', '01-clean.yaml')]),
  );
  const { rounds = 1, keepGoing: keepsGoing = false } = options;
  const ramp = { levels: levelsFor(work, options), rounds, keepsGoing };
  const scenarioCount = work.jobs.length;
  const callCount = ramp.levels.reduce(
    (sum, level) => sum + scenarioCount * trialsAt(level, scenarioCount, ramp),
    0,
  );
  const runOptions = runnerOptions(project, options);
  runOptions.observer.planned(
    `Loading ${agentsOf(work)} with ${ramp.levels.join(', ')} calls at once: up to ${plural(callCount, 'call')}`,
    callCount,
  );
  return asRun(await loadWork(work, ramp, runOptions), project);
}
