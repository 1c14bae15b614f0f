import { expectationsSchema } from '../core/expectations.ts';
import { controlIds, type Plan } from '../core/plan.ts';
import type { JudgedCall } from './judge.ts';
import { MET_NATURAL_END } from './reaction.ts';

/**
 * A cut at the end of a phrase sounds just like the end of a reply. The same call up to that reply,
 * without the disturbance, shows whether the agent had more to say. `trials` are of one scenario.
 */
export function controlPlansFor(trials: readonly JudgedCall[]): Plan[] {
  if (trials.some(({ unfinished }) => unfinished)) return [];
  const all = trials.flatMap(({ result, timeline }) =>
    result.disturbances.map((acted) => ({ ...acted, call: timeline! })),
  );
  const landedIds = new Set(all.filter(({ landed }) => landed).map(({ id }) => id));
  const doubtful = all.filter(({ id, reason }) => reason?.startsWith(MET_NATURAL_END) && !landedIds.has(id));
  const oneEach = [...new Map(doubtful.toReversed().map((acted) => [acted.id, acted])).values()];
  return oneEach.flatMap(({ id: eventId, at_s, call: { plan, caller } }, index) => {
    const id = controlIds(plan.scenario)[index];
    const lastLine = caller.findLast(({ line, start_s }) => line !== undefined && start_s < at_s!)?.line ?? 1;
    const shorter = { script: plan.script.slice(0, lastLine), expect: expectationsSchema.parse({}) };
    return id === undefined
      ? []
      : { ...plan, id, ...shorter, chaos: plan.chaos.filter((event) => event.id !== eventId) };
  });
}
