import { fromBytes, toBytes } from '../../audio/pcm.ts';
import type { AgentReport } from '../../core/events.ts';
import type { LineEnd } from '../../core/line.ts';

export interface Seat {
  url: string;
  token: string;
  /** The participant to listen to, with those who publish for it. Without it, everyone else. */
  hears?: string;
}

/** From the call to the process that sits in its room. */
export type Command =
  | ({ type: 'join' } & Seat)
  | { type: 'audio'; pcm: string; sentAtMs: number }
  | { type: 'key'; key: string }
  | { type: 'leave' };

/** From that process to the call. */
export type News =
  | { type: 'progress'; reached: 'joined' | 'company' }
  | { type: 'opened' }
  | { type: 'audio'; track: string; pcm: string; playedAtMs: number }
  | { type: 'report'; report: AgentReport }
  | { type: 'late'; lateMs: number }
  | { type: 'closed'; end: LineEnd }
  | { type: 'left'; cleanly: boolean };

/** One process holds several stays in rooms, each with its number. */
export type Addressed<Message> = Message & { stay: number };

/** Messages are JSON, since V8's own serializer leaves garbage that takes 25 ms to collect every few seconds. */
export function packAudio(samples: Int16Array): string {
  return Buffer.from(toBytes(samples)).toString('base64');
}

export function unpackAudio(pcm: string): Int16Array {
  return fromBytes(Buffer.from(pcm, 'base64'));
}

/** A clock that all processes on a machine share. */
export function machineMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

export function lostInMidCall(cause: string): string {
  return `The LiveKit connection broke in mid-call: ${cause}. See the logs of the server and the agent.`;
}
