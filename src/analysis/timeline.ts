import type { DisturbanceResult } from '../core/results.ts';
import { reactionToBackchannel } from './backchannels.ts';
import { reactionToBargeIn } from './barge-ins.ts';
import type { Controls } from './controls.ts';
import type { Conversation } from './conversation.ts';
import { type Exchanges, findExchanges } from './exchanges.ts';
import type { Reaction } from './reaction.ts';
import { findSilences, type Silence } from './silences.ts';

/** One call as the checks see it. */
export interface Timeline extends Conversation, Exchanges {
  bargeIns: Reaction[];
  backchannels: Reaction[];
  quiets: Silence[];
  /** Script lines that the caller never began. */
  unsaidLines: number;
}

export function buildTimeline(conversation: Conversation, controls: Controls): Timeline {
  const ofKind = (kind: string) => conversation.caller.filter((utterance) => utterance.kind === kind);
  return {
    ...conversation,
    ...findExchanges(conversation),
    bargeIns: ofKind('barge_in').map((utterance) => reactionToBargeIn(conversation, controls, utterance)),
    backchannels: ofKind('backchannel').map((utterance) =>
      reactionToBackchannel(conversation, controls, utterance),
    ),
    quiets: findSilences(conversation),
    unsaidLines: conversation.plan.script.length - conversation.caller.filter(({ line }) => line).length,
  };
}

const NO_REACTION = { outcome: null, yield_s: null };
const TURN_NEVER_CAME =
  'its turn never came, or was over before after_s. Choose another turn, or a smaller after_s';
const ENDED_BEFORE_TIME = 'the call ended before at_s. Choose an earlier time';

function fromReaction(reaction: Reaction): DisturbanceResult {
  const { chaos_id = 'cut_in', kind, start_s, end_s } = reaction.utterance;
  const where = { id: chaos_id, type: kind, at_s: start_s, end_s };
  if (!reaction.landed) return { ...where, landed: false, ...NO_REACTION, reason: reaction.reason };
  return { ...where, landed: true, outcome: reaction.outcome, yield_s: reaction.yieldS ?? null };
}

function fromSilence({ event, checkedIn }: Silence, durationS: number): DisturbanceResult {
  const landed = checkedIn || event.end_s <= durationS;
  const where = {
    id: event.chaos_id,
    type: 'silence',
    at_s: event.t_s,
    end_s: Math.min(event.end_s, durationS),
  };
  return { ...where, landed, ...NO_REACTION, reason: landed ? undefined : 'the call ended during it' };
}

/** Every time that a disturbance acted, in order, and then the planned ones that never did. */
export function listDisturbances(timeline: Timeline): DisturbanceResult[] {
  const effects = timeline.effects.map(({ chaos_id, chaos_type, t_s, end_s, landed }) => {
    const reason = landed
      ? undefined
      : 'it touched no frame of the call. Widen its window, or make it stronger';
    return { id: chaos_id, type: chaos_type, at_s: t_s, end_s, landed, ...NO_REACTION, reason };
  });
  const keys = timeline.keys.map(({ chaos_id, t_s, end_s }) => {
    const landed = end_s < timeline.durationS;
    const reason = landed ? undefined : 'the call ended before the last key';
    return { id: chaos_id, type: 'dtmf', at_s: t_s, end_s, landed, ...NO_REACTION, reason };
  });
  const acted = [
    ...[...timeline.bargeIns, ...timeline.backchannels].map(fromReaction),
    ...timeline.quiets.map((silence) => fromSilence(silence, timeline.durationS)),
    ...keys,
    ...effects,
  ].sort((a, b) => a.at_s! - b.at_s!);
  const missed = timeline.plan.chaos
    .filter(({ id }) => !acted.some((disturbance) => disturbance.id === id))
    .map(({ id, type, params }) => {
      const reason = params.on === 'time' ? ENDED_BEFORE_TIME : TURN_NEVER_CAME;
      return { id, type, at_s: null, end_s: null, landed: false, ...NO_REACTION, reason };
    });
  return [...acted, ...missed];
}
