import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type Problem } from '../core/errors.ts';
import { shownPath } from '../files.ts';
import { findConfig, loadProject, type Project } from './project.ts';

export interface ConfigFlag {
  config?: string;
}

/** The config that is named, else the one nearest to the scenarios, else the one nearest to here. */
export function projectFor({ config }: ConfigFlag, problems: Problem[], nearPath = '.'): Project {
  return loadProject(config ?? findConfig(nearPath) ?? findConfig('.'), process.env, problems);
}

export function refuseProblems(problems: Problem[]): void {
  if (problems.length === 0) return;
  const files = new Map(problems.map(({ file }, index) => [file, index]));
  throw new InputError(
    problems.toSorted((a, b) => files.get(a.file)! - files.get(b.file)! || a.line - b.line),
  );
}

export function validProject(flags: ConfigFlag): Project {
  const problems: Problem[] = [];
  const project = projectFor(flags, problems);
  refuseProblems(problems);
  return project;
}

/** The project's scenarios folder as a list of paths, which is empty if it has none. */
export function ownScenarioPaths({ root }: Project): string[] {
  const folder = join(root, 'scenarios');
  return existsSync(folder) ? [shownPath(folder)] : [];
}
