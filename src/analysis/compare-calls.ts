import { isDeepStrictEqual } from 'node:util';
import { type CallEvent, type EventOf, eventsOf } from '../core/events.ts';
import { formatSeconds, printable } from '../core/text.ts';
import { FRAME_S } from '../core/time.ts';

export interface Difference {
  side: 'agent' | 'callback' | 'line';
  message: string;
}

/** `undefined` stands for identical. */
export interface Comparison {
  lines: Difference | undefined;
  disturbances: Difference | undefined;
}

type Log = readonly CallEvent[];
type Speech = EventOf<'caller_speech'>;

const END_CAUSES: Partial<Record<EventOf<'ended'>['reason'], Difference>> = {
  agent_hangup: { side: 'agent', message: 'the agent hung up' },
  agent_gone: { side: 'agent', message: 'the agent had stopped answering' },
  agent_never_stopped: { side: 'agent', message: 'the agent never stopped talking' },
  max_duration: { side: 'agent', message: "the agent's turns used up max_duration_s" },
  no_connection: { side: 'line', message: 'the call did not connect' },
  busy: { side: 'line', message: 'the agent was busy' },
  connection_lost: { side: 'line', message: 'the connection broke' },
  garbage: { side: 'agent', message: 'the agent sent garbage' },
  flood: { side: 'agent', message: 'the agent flooded the line' },
  aborted: { side: 'callback', message: 'the call was stopped' },
};

/** Explains something that only one of the two calls has. `lacking` is the call without it. */
function onlyInOne(what: string, inOriginal: boolean, lacking: Log, otherwise: string): Difference {
  const cause = END_CAUSES[eventsOf(lacking, 'ended')[0]!.reason] ?? {
    side: 'agent',
    message: otherwise,
  };
  const [has, lacks] = inOriginal ? ['original', 'replay'] : ['replay', 'original'];
  return { side: cause.side, message: `${what} is only in the ${has}: in the ${lacks}, ${cause.message}` };
}

function firstDifference<T>(
  original: readonly T[],
  replay: readonly T[],
  compare: (before: T | undefined, after: T | undefined) => Difference | undefined,
): Difference | undefined {
  for (let i = 0; i < Math.max(original.length, replay.length); i++) {
    const difference = compare(original[i], replay[i]);
    if (difference) return difference;
  }
  return undefined;
}

function compareLines(original: Log, replay: Log): Difference | undefined {
  const linesOf = (events: Log) => eventsOf(events, 'caller_speech').filter(({ chaos_id }) => !chaos_id);
  const nameOf = ({ line, text }: Speech) =>
    `${line ? `line ${line}` : 'the probe'} ("${printable(text, 60)}")`;
  return firstDifference(linesOf(original), linesOf(replay), (before, after) => {
    if (before?.line && after?.line && before.line !== after.line) {
      return {
        side: 'agent',
        message: `its words led the script to ${nameOf(after)}, not ${nameOf(before)}`,
      };
    }
    if (before && after && before.kind === after.kind) {
      return before.clip === after.clip
        ? undefined
        : { side: 'callback', message: `${nameOf(before)} has other audio` };
    }
    const unplanned = [before, after].find((speech) => speech && ['probe', 'barge_in'].includes(speech.kind));
    if (unplanned) {
      const why = unplanned.kind === 'probe' ? 'met dead air' : 'had to cut in';
      const call = unplanned === before ? 'original' : 'replay';
      return {
        side: 'agent',
        message: `the caller ${why} at ${formatSeconds(unplanned.t_s)} only in the ${call}`,
      };
    }
    return onlyInOne(
      nameOf((before ?? after)!),
      !after,
      before ? replay : original,
      'the call ended before it',
    );
  });
}

function stalledBefore(events: Log, { t_s, offset_s = 0 }: Speech): boolean {
  return eventsOf(events, 'stall').some((stall) => stall.end_s > t_s - offset_s && stall.t_s < t_s);
}

function compareInterjections(original: Log, replay: Log, driftS: number): Difference | undefined {
  const saidIn = (events: Log) => eventsOf(events, 'caller_speech').filter(({ chaos_id }) => chaos_id);
  const nameOf = ({ kind, chaos_id, anchor, agent_turn }: Speech) =>
    `${kind} "${chaos_id}" on ${anchor ?? `agent turn ${agent_turn}`}`;
  return firstDifference(saidIn(original), saidIn(replay), (before, after) => {
    if (!before || !after || nameOf(before) !== nameOf(after)) {
      const inOriginal =
        !after || (before !== undefined && (before.agent_turn ?? 0) <= (after.agent_turn ?? 0));
      const name = nameOf(inOriginal ? before! : after!);
      return onlyInOne(
        name,
        inOriginal,
        inOriginal ? replay : original,
        "the agent's turn was too short or never came",
      );
    }
    if (before.clip !== after.clip) return { side: 'callback', message: `${nameOf(before)} has other audio` };
    if (Math.abs(before.offset_s! - after.offset_s!) <= driftS) return undefined;
    const stalled = stalledBefore(original, before) || stalledBefore(replay, after);
    const moved = `${nameOf(before)} came ${formatSeconds(after.offset_s!)} into the turn, not ${formatSeconds(before.offset_s!)}`;
    if (stalled) return { side: 'callback', message: `${moved}: Callback had stalled` };
    return { side: 'agent', message: `${moved}: the agent was in a pause when it fell due` };
  });
}

function compareSilences(original: Log, replay: Log): Difference | undefined {
  const [before, after] = [original, replay].map((events) => eventsOf(events, 'caller_silence'));
  return firstDifference(before!, after!, (first, second) => {
    if (first && second) return undefined;
    const name = `the silence before line ${(first ?? second)!.line}`;
    return onlyInOne(name, !second, first ? replay : original, 'the agent took that turn');
  });
}

function compareKeys(original: Log, replay: Log): Difference | undefined {
  const [before, after] = [original, replay].map((events) => eventsOf(events, 'caller_keys'));
  const byId = (keys: EventOf<'caller_keys'>[]) =>
    keys.toSorted((a, b) => a.chaos_id.localeCompare(b.chaos_id));
  return firstDifference(byId(before!), byId(after!), (first, second) => {
    if (first?.chaos_id === second?.chaos_id) return undefined;
    const inOriginal = before!.length >= after!.length;
    const name = `dtmf "${(inOriginal ? first : second)?.chaos_id}"`;
    return onlyInOne(name, inOriginal, inOriginal ? replay : original, 'the call ended before it');
  });
}

/** Calls differ in length, so patterns are compared over the time that both have. */
function compareEffects(original: Log, replay: Log): Difference | undefined {
  const [before, after] = [original, replay].map((events) => eventsOf(events, 'line_effect'));
  return firstDifference(before!, after!, (first) => {
    const second = after!.find(({ chaos_id }) => chaos_id === first?.chaos_id);
    if (!first || !second) return { side: 'callback', message: 'the calls have different line effects' };
    const sharedFrames = Math.floor(Math.min(first.end_s, second.end_s) / FRAME_S);
    const sharedDelays = Math.min(first.delays_ms?.length ?? 0, second.delays_ms?.length ?? 0);
    const [pattern, again] = [first, second].map((effect) => [
      effect.bed_offset_s,
      effect.lost_frames?.filter((frame) => frame < sharedFrames),
      effect.delays_ms?.slice(0, sharedDelays),
    ]);
    if (isDeepStrictEqual(pattern, again)) return undefined;
    return { side: 'callback', message: `${first.chaos_type} "${first.chaos_id}" followed another pattern` };
  });
}

/** Whether a replay put the agent through the same as the original call. Anchors move with a live agent. */
export function compareCalls(original: Log, replay: Log, driftS: number): Comparison {
  return {
    lines: compareLines(original, replay),
    disturbances:
      compareInterjections(original, replay, driftS) ??
      compareSilences(original, replay) ??
      compareKeys(original, replay) ??
      compareEffects(original, replay),
  };
}
