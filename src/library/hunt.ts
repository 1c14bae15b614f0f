import { relative, resolve } from 'node:path';
import { checksWith } from '../analysis/checks/custom.ts';
import { HUNT_CALLS, HUNT_MINUTES, HUNT_REPEATS } from '../core/bounds.ts';
import { CallbackError } from '../core/errors.ts';
import type { Journal } from '../core/journal.ts';
import type { MarginName } from '../core/margins.ts';
import { findName, plural, printable, suggest } from '../core/text.ts';
import type { Brief } from '../hunt/campaign.ts';
import { callsAtOnce, hunt as conduct } from '../hunt/hunt.ts';
import { findResumed, marginBaseline, resumedOptions } from '../hunt/stored.ts';
import { DROPPED } from '../hunt/symptoms.ts';
import { packagePath } from '../package.ts';
import { ownScenarioPaths, validProject } from '../scenario/open-project.ts';
import { agentsOf, chooseWork, type Sources, type WorkOptions } from './choose-work.ts';
import { asRun, type Run, runnerOptions } from './options.ts';

export interface HuntOptions extends Omit<WorkOptions, 'disturbances'> {
  /** The most calls to place, for the search and the shrinking together. By default 100. */
  maxCalls?: number;
  /** The most time to take. By default 60. */
  maxMinutes?: number;
  concurrency?: number;
  /** How many calls a bug's rate of reproduction is measured in. By default 10. */
  trials?: number;
  /** Hunt only failures of this check. */
  check?: string;
  /** Measure margins in place of a search: all that the scenario can, or those named. */
  margins?: boolean | MarginName[];
  /** Also fail on a margin that has shrunk since the baseline with this name. */
  baseline?: string;
  /** Go on with a hunt: the latest, or the one with this id or folder. It keeps the options that are not given anew. */
  resume?: boolean | string;
}

function marginsOf({ margins, check, baseline }: HuntOptions): MarginName[] | undefined {
  if (margins && check !== undefined)
    throw new CallbackError('--check narrows a search, and --margins makes none.', 'Give only one.');
  if (!margins && baseline !== undefined)
    throw new CallbackError(
      'A hunt compares only its margins with a baseline.',
      'Add --margins, or leave out --baseline.',
    );
  return margins ? [...new Set(margins === true ? [] : margins)] : undefined;
}

function checkOf({ check, checks }: HuntOptions): string | undefined {
  if (check === undefined) return undefined;
  const names = [...Object.keys(checksWith(checks)), DROPPED];
  const name = findName(check, names);
  if (name) return name;
  throw new CallbackError(`There is no check "${printable(check, 60)}".`, suggest(check, names));
}

function outlineOf({ margins, check, maxCalls, maxMinutes }: Brief, subject: string, atOnce: number): string {
  const aim = margins ? 'Measuring the margins of' : `Hunting for ${check ?? 'failures'} in`;
  return `${aim} ${subject}: at most ${plural(maxCalls, 'call')} and ${plural(maxMinutes, 'minute')}, ${atOnce} at once`;
}

/**
 * Searches for the disturbances that break an agent, and shrinks each failure to a scenario file; or measures the
 * agent's margins. With no scenario given, it uses a built-in one.
 */
export async function hunt(given: Sources = [], asked: HuntOptions = {}): Promise<Run> {
  const resumed = asked.resume ? await findResumed(asked, validProject(asked)) : undefined;
  const options = resumed ? resumedOptions(asked, resumed.journal) : asked;
  const [margins, check] = [marginsOf(options), checkOf(options)];
  let path: string | undefined;
  const { project, work, scenarios, planner } = chooseWork(
    given,
    { ...options, isUnjudged: true },
    (named, found) => {
      const storedPath = resumed?.journal.wishes.path;
      if (storedPath !== undefined && named.length === 0) named.push(resolve(found.root, storedPath));
      const sources = named.length === 0 && asked.grep ? ownScenarioPaths(found) : named;
      if (sources.length === 1 && typeof sources[0] === 'string')
        path = relative(found.root, resolve(sources[0]));
      return sources.length > 0
        ? sources
        : [packagePath('suites', margins ? 'margins.yaml' : 'builtin/01-clean.yaml')];
    },
  );
  const [scenario, another] = scenarios;
  if (another)
    throw new CallbackError(
      `A hunt starts from one scenario, and this names ${scenarios.length}.`,
      'Name one file, or choose with --grep.',
    );
  if (scenario!.persona)
    throw new CallbackError(
      `A hunt needs the same lines in every call, and the caller of "${scenario!.id}" improvises.`,
      'Give it a script, such as its recorded lines.',
    );

  const { seed = 0, maxCalls = HUNT_CALLS.usual, maxMinutes = HUNT_MINUTES.usual } = options;
  const { trials, agent, transport, agentName, sampleRate, concurrency, profile, baseline } = options;
  const { yardstick, baselines } = await marginBaseline(baseline, scenario!.id, project);
  const brief: Brief = {
    ...{ seed, maxCalls, maxMinutes, check, margins, baselines },
    repeats: trials ?? HUNT_REPEATS,
    limits: project.config.margins as Brief['limits'],
  };
  const wishes: Journal['wishes'] = {
    ...{ path, scenario: scenario!.id, seed, maxCalls, maxMinutes, check, margins, baseline },
    ...{ trials, transport, agentName, sampleRate, concurrency, profile },
    agent: agent === undefined ? undefined : work.jobs[0]!.target.label,
  };
  const runOptions = runnerOptions(project, options);
  const outline = outlineOf(brief, `${agentsOf(work)} with "${scenario!.id}"`, callsAtOnce(work, runOptions));
  const spent = resumed ? `. It has placed ${resumed.journal.calls.length} already` : '';
  runOptions.observer.planned(outline + spent, maxCalls);
  const request = { scenario: scenario!, planner, work: { ...work, yardstick }, brief, wishes, resumed };
  return asRun(await conduct(request, runOptions), project);
}
