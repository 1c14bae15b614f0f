import { CallbackError } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import type { Project } from '../scenario/project.ts';
import { Baselines } from '../store/baselines.ts';
import type { Work } from './jobs.ts';

/** The same work, to be compared with a baseline. What could not be compared is refused before any call. */
export async function compareWith(name: string, work: Work, { baselineDir, config }: Project): Promise<Work> {
  const baseline = await new Baselines(baselineDir).read(name);
  const planned = work.jobs.map(({ drafts: [first] }) => first!);
  const savedFor = (id: string) => baseline.scenarios.find((scenario) => scenario.id === id);
  const unsaved = planned.filter(({ scenario }) => !savedFor(scenario)).map(({ scenario }) => scenario);
  if (unsaved.length === planned.length) {
    const saved = printable(baseline.scenarios.map(({ id }) => id).join(', '), 300);
    throw new CallbackError(
      `The baseline "${name}" has none of these scenarios. It has: ${saved}.`,
      'Save it again from a run of these.',
    );
  }
  for (const { scenario, transport } of planned) {
    const savedOn = savedFor(scenario)?.transport ?? transport.name;
    if (savedOn === transport.name) continue;
    throw new CallbackError(
      `The baseline "${name}" called "${scenario}" over ${savedOn}, and ${transport.name} adds another delay.`,
      'Keep a baseline for each transport.',
    );
  }
  const notices =
    unsaved.length > 0 ? [`Not in the baseline "${name}", so not compared: ${unsaved.join(', ')}.`] : [];
  const scenarios = planned.flatMap(({ scenario }) => savedFor(scenario) ?? []);
  const yardstick = { ...baseline, scenarios, min_effect: config.min_effect as Record<string, number> };
  return { ...work, notices: [...work.notices, ...notices], yardstick };
}
