import { BROKEN_ENDS, eventsOf } from '../core/events.ts';
import { expectationsSchema } from '../core/expectations.ts';
import type { CallRecord } from '../core/heard.ts';
import { controlIds, type Plan } from '../core/plan.ts';
import type { ScenarioResult } from '../core/results.ts';
import type { Utterance } from './conversation.ts';
import type { JudgedCall } from './judge.ts';
import { MET_NATURAL_END } from './reaction.ts';
import type { Timeline } from './timeline.ts';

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

/** A disturbance after which the agent fell silent, perhaps by itself. */
interface Doubt {
  eventId: string;
  atS: number;
  call: Timeline;
}

/** Those that met the end of a phrase, and that no other trial makes up for. */
function neverLanded(trials: readonly JudgedCall[]): Doubt[] {
  const all = trials.flatMap(({ result, timeline }) =>
    result.disturbances.map((acted) => ({ ...acted, call: timeline! })),
  );
  const landedIds = new Set(all.filter(({ landed }) => landed).map(({ id }) => id));
  return all
    .filter(({ id, reason }) => reason?.startsWith(MET_NATURAL_END) && !landedIds.has(id))
    .map(({ id, at_s, call }) => ({ eventId: id, atS: at_s!, call }));
}

function perhapsFalseYields(trials: readonly JudgedCall[], missed: readonly Doubt[]): Doubt[] {
  const isMissed = ({ chaos_id }: Utterance): boolean => missed.some(({ eventId }) => eventId === chaos_id);
  return trials.flatMap(({ timeline }) =>
    timeline!.backchannels
      .filter((reaction) => (reaction.landed ? reaction.mayHaveStopped : isMissed(reaction.utterance)))
      .map(({ utterance }) => ({ eventId: utterance.chaos_id!, atS: utterance.start_s, call: timeline! })),
  );
}

/**
 * A cut at the end of a phrase sounds just like the end of a reply. The same call up to that reply,
 * without the disturbance, shows whether the agent had more to say. `trials` are of one scenario.
 */
export function controlPlansFor(
  { verdict, findings }: ScenarioResult,
  trials: readonly JudgedCall[],
): Plan[] {
  if (trials.some(({ unfinished }) => unfinished)) return [];
  const missed = neverLanded(trials);
  const isKnown = findings.some((finding) => finding.check === 'false_yield' && finding.verdict === 'fail');
  const doubts = [
    ...(verdict === 'not_run' ? missed : []),
    ...(isKnown ? [] : perhapsFalseYields(trials, missed)),
  ];
  const oneEach = [...new Map(doubts.toReversed().map((doubt) => [doubt.eventId, doubt])).values()];
  return oneEach.flatMap(({ eventId, atS, call: { plan, caller } }, index) => {
    const id = controlIds(plan.scenario)[index];
    const lastLine = caller.findLast(({ line, start_s }) => line !== undefined && start_s < atS)?.line ?? 1;
    return id === undefined
      ? []
      : { ...upToLine(plan, lastLine), id, chaos: plan.chaos.filter((event) => event.id !== eventId) };
  });
}
