import { BROKEN_ENDS, eventsOf } from '../core/events.ts';
import { expectationsSchema } from '../core/expectations.ts';
import type { CallRecord } from '../core/heard.ts';
import { controlIds, type Plan } from '../core/plan.ts';
import type { JudgedCall } from './judge.ts';
import { MET_NATURAL_END } from './reaction.ts';

function upToLine(plan: Plan, lastLine: number): Plan {
  return { ...plan, script: plan.script.slice(0, lastLine), expect: expectationsSchema.parse({}) };
}

/**
 * An agent that chaos froze before its first word sounds like a wrong wire format. Where every call to it had chaos,
 * one with none tells which it is.
 */
export function controlPlansForMute(records: readonly CallRecord[]): Plan[] {
  const telling = records.filter(({ plan, heard }) => plan.chaos.length === 0 || heard.stretches.length > 0);
  const agents = new Set(telling.map(({ plan }) => plan.agent));
  return records.flatMap(({ plan, events }) => {
    const isBroken = eventsOf(events, 'ended').some(({ reason }) => BROKEN_ENDS.includes(reason));
    if (isBroken || agents.has(plan.agent)) return [];
    agents.add(plan.agent);
    return { ...upToLine(plan, 1), id: controlIds(plan.scenario)[0]!, chaos: [] };
  });
}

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
    return id === undefined
      ? []
      : { ...upToLine(plan, lastLine), id, chaos: plan.chaos.filter((event) => event.id !== eventId) };
  });
}
