import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Yardstick } from '../core/baseline.ts';
import { CallbackError } from '../core/errors.ts';
import type { Journal } from '../core/journal.ts';
import type { Estimate } from '../core/results.ts';
import { needsUrlAgain } from '../core/target.ts';
import type { Project } from '../scenario/project.ts';
import { Baselines } from '../store/baselines.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Runs } from '../store/runs.ts';

interface Asked {
  resume?: boolean | string;
  out?: string;
  agent?: unknown;
  margins?: unknown;
}

/** The hunt that is named, else the one in --out, else the project's latest. */
export async function findResumed(
  { resume, out }: Asked,
  { runsDir }: Project,
): Promise<{ folder: RunFolder; journal: Journal }> {
  const runs = new Runs(runsDir);
  const named = typeof resume === 'string' ? resume : out;
  for await (const folder of named === undefined ? runs.newestFirst() : [await runs.find(named)]) {
    if (!existsSync(folder.file('journal'))) continue;
    if (out === undefined || resolve(out) === folder.path)
      return { folder, journal: await folder.readJournal() };
    throw new CallbackError('A hunt is resumed in its own folder.', 'Leave out --out.');
  }
  const cause = named === undefined ? `There is no hunt in ${runsDir}.` : `${named} is a run, but no hunt.`;
  throw new CallbackError(cause, 'Start one without --resume.');
}

/** What a hunt was asked at first, under what is asked now. */
export function resumedOptions<Options extends Asked>(asked: Options, { wishes }: Journal): Options {
  const { path, scenario, ...saved } = wishes;
  if (asked.agent === undefined && needsUrlAgain(saved.agent ?? '', saved.transport ?? 'websocket'))
    throw new CallbackError(
      `${saved.agent} cannot be called on a run folder's word alone.`,
      'Give the full URL with --agent.',
    );
  if (asked.margins && !saved.margins)
    throw new CallbackError('That hunt is a search, so it cannot go on with --margins.', 'Start a new one.');
  const given = Object.entries(asked).filter(([, value]) => value !== undefined);
  const grep = new RegExp(`^${scenario.replaceAll('.', '\\.')}$`);
  return { ...saved, ...Object.fromEntries(given), grep } as unknown as Options;
}

/** The margins that a baseline holds for a scenario. One that has none is refused before any call. */
export async function marginBaseline(
  name: string | undefined,
  scenario: string,
  { baselineDir }: Project,
): Promise<{ yardstick?: Yardstick; baselines: Estimate[] }> {
  if (name === undefined) return { baselines: [] };
  const baseline = await new Baselines(baselineDir).read(name);
  const margins = baseline.margins?.filter((saved) => saved.scenario === scenario) ?? [];
  if (margins.length === 0)
    throw new CallbackError(
      `The baseline "${name}" has no margins for "${scenario}".`,
      `Measure them without --baseline, then run \`callback baseline save ${name}\`.`,
    );
  const baselines = margins.map(({ scenario: _, ...estimate }) => estimate);
  return { baselines, yardstick: { ...baseline, scenarios: [], margins, min_effect: {} } };
}
