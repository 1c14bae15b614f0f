import { basename } from 'node:path';
import { CallbackError, formatProblem, type Problem } from '../../core/errors.ts';
import { isAgentUrl } from '../../core/target.ts';
import { nearMiss, plural } from '../../core/text.ts';
import {
  type ConfigFlag,
  ownScenarioPaths,
  projectFor,
  refuseProblems,
} from '../../scenario/open-project.ts';
import { isConfigName, type Project } from '../../scenario/project.ts';
import { loadScenarios } from '../../scenario/scenarios.ts';
import { targetNames, whyUncallable } from '../../scenario/targets.ts';
import { colors } from '../terminal.ts';

/** Flags can still mend a web URL, or a name that is no target and no slip for one. */
function mayBeGivenLater(agent: string, project: Project): boolean {
  if (isAgentUrl(agent)) return true;
  return !/[:/]/.test(agent) && nearMiss(agent, targetNames(project)) === undefined;
}

export default async function validate(givenPaths: string[], flags: ConfigFlag): Promise<number> {
  const problems: Problem[] = [];
  const config = flags.config ?? givenPaths.find((path) => isConfigName(basename(path)));
  const project = projectFor({ config }, problems, givenPaths[0]);
  const paths =
    givenPaths.length > 0 ? givenPaths.filter((path) => path !== config) : ownScenarioPaths(project);
  if (paths.length === 0 && !project.configFile) {
    throw new CallbackError(
      'There is no callback.yaml or scenarios folder here.',
      'Name a path, or run `callback init`.',
    );
  }
  const scenarios = loadScenarios(paths, project, problems, {
    checkAgent(agent, document) {
      const message = whyUncallable(agent, project);
      if (!message || !mayBeGivenLater(agent, project)) return message;
      console.log(`${colors.yellow('note')} ${formatProblem(document.problem(['agent'], message))}`);
      return undefined;
    },
  });
  refuseProblems(problems);
  const checked = [project.configFile, plural(scenarios.length, 'scenario')].filter(Boolean);
  console.log(`${colors.green('Valid:')} ${checked.join(' and ')}`);
  return 0;
}
