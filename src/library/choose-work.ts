import { CallbackError, type Problem } from '../core/errors.ts';
import type { Plugins } from '../core/plugins.ts';
import type { ProfileName } from '../core/profiles.ts';
import { Planner, type Selection, type Work } from '../runner/jobs.ts';
import { refuseProblems } from '../scenario/open-project.ts';
import type { Project } from '../scenario/project.ts';
import type { Scenario as ResolvedScenario } from '../scenario/resolve-scenario.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { type Agent, type DialFlags, whyUncallable } from '../scenario/targets.ts';
import { type OutputOptions, projectOf } from './options.ts';
import type { Scenario } from './scenario.ts';

/** Each is data, or a path to a file or folder. */
export type Sources = Scenario | string | readonly (Scenario | string)[];

export interface CallOptions extends OutputOptions, DialFlags, Plugins {
  /** A target's name, a URL, or your own transport. */
  agent?: Agent;
}

export interface WorkOptions extends CallOptions {
  seed?: number;
  profile?: ProfileName;
  /** Only the scenarios whose id matches. */
  grep?: RegExp;
}

/** Reads and checks the project and its scenarios, and plans their calls. `complete` adds to the sources given. */
export function chooseWork(
  given: Sources,
  options: WorkOptions & Pick<Selection, 'trials' | 'recorded' | 'isUnjudged' | 'text' | 'prompt'>,
  complete: (named: (Scenario | string)[], project: Project) => (Scenario | string)[],
): { project: Project; work: Work; scenarios: ResolvedScenario[]; planner: Planner } {
  const problems: Problem[] = [];
  const named = [given].flat();
  const nearPath = named.find((source) => typeof source === 'string');
  const project = projectOf(options, problems, nearPath);
  const { grep = /(?:)/, agent, transport, seed = 0 } = options;
  const scenarios = loadScenarios(complete(named, project), project, problems, {
    selects: (id) => id.search(grep) >= 0,
    checkAgent: (written) =>
      agent === undefined && !options.text ? whyUncallable(written, project, transport) : undefined,
  });
  refuseProblems(problems);
  if (scenarios.length === 0)
    throw new CallbackError(`No scenario's id matches "${grep.source}".`, 'Change --grep.');
  const planner = new Planner(project, { ...options, seed });
  return { project, work: planner.workFor(scenarios), scenarios, planner };
}

export function agentsOf({ jobs }: Work): string {
  const names = jobs.map(({ target: { label, transport } }) =>
    ['websocket', 'custom'].includes(transport) ? label : `${label} over ${transport}`,
  );
  return [...new Set(names)].join(', ');
}
