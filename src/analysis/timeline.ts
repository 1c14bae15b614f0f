import { isRecorded } from '../core/plan.ts';
import type { DisturbanceResult } from '../core/results.ts';
import { reactionToBackchannel } from './backchannels.ts';
import { reactionToBargeIn } from './barge-ins.ts';
import type { Controls } from './controls.ts';
import type { Conversation, Utterance } from './conversation.ts';
import { type Exchanges, findExchanges } from './exchanges.ts';
import { JUST_STOPPED, MET_NATURAL_END, type Reaction, speechUnder } from './reaction.ts';
import { findSilences, type Silence } from './silences.ts';
import { findStaleSpeech, type StaleSpeech } from './stale-speech.ts';

/** One call as the checks see it. */
export interface Timeline extends Conversation, Exchanges {
  bargeIns: Reaction[];
  /** To backchannels, coughs and side talk. */
  backchannels: Reaction[];
  /** Sounds that were meant to come while the agent was quiet, and did. */
  inQuiet: Utterance[];
  quiets: Silence[];
  /** Script lines that the caller never began. */
  unsaidLines: number;
  /** Answers that opened with the rest of a reply that had been cut off. */
  staleSpeech: StaleSpeech[];
}

export function buildTimeline(conversation: Conversation, controls: Controls): Timeline {
  const { caller, prompts, asides, dueLines } = conversation;
  const inQuiet = caller.filter(
    (sound) => sound.anchor && typeof speechUnder(conversation, sound) === 'string',
  );
  const overSpeech = (sounds: Utterance[]) => sounds.filter((sound) => !inQuiet.includes(sound));
  const bargeIns = overSpeech(prompts)
    .filter(({ kind }) => kind === 'barge_in')
    .map((utterance) => reactionToBargeIn(conversation, controls, utterance));
  return {
    ...conversation,
    ...findExchanges(conversation),
    bargeIns,
    backchannels: overSpeech(asides).map((utterance) =>
      reactionToBackchannel(conversation, controls, utterance),
    ),
    inQuiet,
    quiets: findSilences(conversation),
    unsaidLines: dueLines.filter((due) => !caller.some(({ line }) => line === due)).length,
    staleSpeech: findStaleSpeech(conversation, controls, bargeIns),
  };
}

const NO_REACTION = { outcome: null, yield_s: null };
const TURN_NEVER_CAME =
  'its turn never came, or was over before after_s. Choose another turn, or a smaller after_s';
const LINE_NEVER_CAME = 'its line was never spoken. Choose another turn';
const ENDED_BEFORE_TIME = 'the call ended before at_s. Choose an earlier time';

function fromReaction(reaction: Reaction, { plan }: Timeline): DisturbanceResult {
  const { chaos_id = 'cut_in', kind, start_s, end_s } = reaction.utterance;
  const where = { id: chaos_id, type: kind, at_s: start_s, end_s };
  if (!reaction.landed) {
    const isMeant = plan.chaos.some(({ id, params }) => id === chaos_id && params.at_edge);
    if (isMeant && [MET_NATURAL_END, JUST_STOPPED].includes(reaction.reason))
      return { ...where, landed: true, ...NO_REACTION };
    const remedy =
      reaction.reason === MET_NATURAL_END && !isRecorded(plan) ? '. Give it a smaller after_s' : '';
    return { ...where, landed: false, ...NO_REACTION, reason: reaction.reason + remedy };
  }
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

/** A sound in the quiet, or a line that was changed, has landed if the agent got all of it. */
function fromSpeech(
  { line }: Timeline,
  speech: Utterance,
  { id, type }: { id: string; type: string },
): DisturbanceResult {
  const cutShort = speech.finished ? undefined : 'the call ended during it';
  const reason = line.mostlyLost(speech.voiced) ? 'packet loss took most of it' : cutShort;
  return { id, type, at_s: speech.start_s, end_s: speech.end_s, landed: !reason, ...NO_REACTION, reason };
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
  const changedLines = timeline.prompts.flatMap((speech) => {
    const changes = timeline.plan.script[(speech.line ?? 0) - 1]?.changed_by ?? [];
    return changes.map((change) => fromSpeech(timeline, speech, change));
  });
  const acted = [
    ...changedLines,
    ...timeline.inQuiet.map((sound) =>
      fromSpeech(timeline, sound, { id: sound.chaos_id!, type: sound.kind }),
    ),
    ...[...timeline.bargeIns, ...timeline.backchannels].map((reaction) => fromReaction(reaction, timeline)),
    ...timeline.quiets.map((silence) => fromSilence(silence, timeline.durationS)),
    ...keys,
    ...effects,
  ].sort((a, b) => a.at_s! - b.at_s!);
  const missed = timeline.plan.chaos
    .filter(({ id }) => !acted.some((disturbance) => disturbance.id === id))
    .map(({ id, type, params }) => {
      const reason =
        { time: ENDED_BEFORE_TIME, caller_turn: LINE_NEVER_CAME }[String(params.on)] ?? TURN_NEVER_CAME;
      return { id, type, at_s: null, end_s: null, landed: false, ...NO_REACTION, reason };
    });
  return [...acted, ...missed];
}
