import { z } from 'zod';
import { spanSchema } from './spans.ts';
import { TRANSPORT_NAMES } from './transports.ts';

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), t_s: z.number(), ...shape });
}

const endReasonSchema = z.enum([
  'script_done',
  'agent_gone',
  'agent_never_stopped',
  'max_duration',
  'agent_hangup',
  'no_connection',
  'busy',
  'connection_lost',
  'garbage',
  'flood',
  'aborted',
  'recording_ended',
]);
export type EndReason = z.infer<typeof endReasonSchema>;

/** Ends that say nothing about how well the agent converses. */
export const BROKEN_ENDS: readonly EndReason[] = [
  'no_connection',
  'busy',
  'connection_lost',
  'garbage',
  'flood',
  'aborted',
];

/** What the agent tells of itself. It is logged, and no verdict rests on it. */
const reportSchemas = [
  event('agent_message', { text: z.string() }),
  event('agent_state', { state: z.string() }),
  event('agent_transcript', { speaker: z.enum(['agent', 'caller']), text: z.string() }),
  event('tool_call', {
    phase: z.enum(['started', 'finished', 'cancelled']),
    id: z.string().optional(),
    name: z.string().optional(),
    /** These two are JSON text. */
    arguments: z.string().optional(),
    result: z.string().optional(),
  }),
] as const;

type Untimed<Event> = Event extends unknown ? Omit<Event, 't_s'> : never;
export type AgentReport = Untimed<z.infer<(typeof reportSchemas)[number]>>;

/** One line of events.jsonl. Times are seconds in call.wav. */
export const callEventSchema = z.discriminatedUnion('type', [
  event('connected', {}),
  event('caller_speech', {
    end_s: z.number(),
    /** `turn`, `probe`, or the type of the disturbance. */
    kind: z.string(),
    text: z.string(),
    /** Absent in a user's recording. */
    clip: z.string().optional(),
    /** In a user's recording: whether it may be of another kind, or may have asked for no answer. */
    in_doubt: z.boolean().optional(),
    /** There too: how much later it may have ended, under noise. */
    end_doubt_s: z.number().optional(),
    voiced: z.array(spanSchema),
    /** Agent audio that had arrived but not yet played. */
    queued_s: z.number(),
    /** The script line that this was, from 1. */
    line: z.int().optional(),
    /** It followed short speech whose words were still not recognised, and may have been "let me check". */
    is_blind: z.literal(true).optional(),
    /** For a disturbance: its id, the moment or agent turn that it was anchored to, and how long after that. */
    chaos_id: z.string().optional(),
    anchor: z.enum(['connect', 'thinking_gap', 'before_line', 'agent_pause']).optional(),
    agent_turn: z.int().optional(),
    offset_s: z.number().optional(),
  }),
  event('caller_silence', { end_s: z.number(), chaos_id: z.string(), line: z.int() }),
  /** The caller listened for some words before a line. `t_s` is the start of the time that counted. */
  event('caller_waited', { end_s: z.number(), line: z.int(), says: z.string(), heard: z.boolean() }),
  /** A persona's line was due, and not ready. */
  event('caller_thinking', { line: z.int() }),
  event('caller_chose', { branch: z.int(), says: z.string(), heard: z.boolean() }),
  event('caller_keys', {
    end_s: z.number(),
    chaos_id: z.string(),
    /** The script line that they followed. */
    line: z.int().optional(),
    digits: z.string(),
  }),
  event('line_effect', {
    chaos_id: z.string(),
    chaos_type: z.string(),
    end_s: z.number(),
    landed: z.boolean(),
    /** Frame numbers that were sent as silence. */
    lost_frames: z.array(z.int()).optional(),
    /** The times in which no frame was sent at all. */
    outages: z.array(spanSchema).optional(),
    /** The delay drawn for each frame from `t_s` on. */
    delays_ms: z.array(z.number()).optional(),
    /** Where in its clip a noise bed began. */
    bed_offset_s: z.number().optional(),
  }),
  /** How long each frame of the call was really held. Frames leave in order, so one delays the next. */
  event('frames_held', { held_ms: z.array(z.number()) }),
  event('agent_turn', { turn: z.int() }),
  /** What Callback recognised while the call ran. */
  event('agent_words', { end_s: z.number(), text: z.string() }),
  event('clear', { dropped_s: z.number(), dropped_speech_s: z.number(), dropped_peak_db: z.number() }),
  ...reportSchemas,
  event('stall', { end_s: z.number() }),
  event('ended', {
    reason: endReasonSchema,
    detail: z.string().optional(),
    /** The protocol that the agent seems to speak, if it is not the one that was dialled. */
    speaks: z.enum(TRANSPORT_NAMES).optional(),
    /** All the audio that came from the agent, silence included. */
    received_s: z.number().optional(),
    unplayed_s: z.number(),
    /** The part of that which was as loud as the agent's voice. */
    unplayed_speech_s: z.number().optional(),
    /** The level of the very last audio that it sent, played or not. */
    last_sent_db: z.number().optional(),
    /** The seconds of audio that it sent in a second, if it sent at a steady pace. */
    pace: z.number().optional(),
    frame_late_p99_ms: z.number(),
  }),
]);

export type CallEvent = z.infer<typeof callEventSchema>;
export type EventOf<Type extends CallEvent['type']> = Extract<CallEvent, { type: Type }>;

export function eventsOf<Type extends CallEvent['type']>(
  events: readonly CallEvent[],
  type: Type,
): EventOf<Type>[] {
  return events.filter((candidate): candidate is EventOf<Type> => candidate.type === type);
}
