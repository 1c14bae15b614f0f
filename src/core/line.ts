import type { AgentReport, EndReason } from './events.ts';
import type { TransportName } from './transports.ts';

export interface LineEnd {
  reason: EndReason;
  detail?: string;
  /** The protocol that the agent seems to speak, if it is not the one that was dialled. */
  speaks?: TransportName;
}

/** What a transport tells the call. Audio is 16 kHz mono, in pieces of any size. */
export interface LineListener {
  opened(): void;
  /** Audio to play after all that came before it. */
  audio(samples: Int16Array): void;
  /** Audio that the transport has paced itself, and that began to play `agoMs` ago. Tracks are mixed. */
  trackAudio(track: string, samples: Int16Array, agoMs: number): void;
  clear(): void;
  /** Asks to be told once the audio so far has played or been cleared. */
  mark(onPlayed: () => void): void;
  report(report: AgentReport): void;
  /** A frame has just left this long after it was handed to `send`. */
  late(lateMs: number): void;
  /** The line never opened, or has ended from the agent's side. Nothing follows. */
  closed(end: LineEnd): void;
}

export interface Line {
  send(frame: Int16Array): void;
  /** Sends one keypad key beside the audio. */
  press(key: string): void;
  /** Safe at any moment, and more than once. Resolves to a fault of the line that showed only now, if any. */
  hangUp(): Promise<LineEnd | undefined>;
}

export type Dial = (callId: string, listener: LineListener) => Line;

const ignore = (): void => {};

/** For those who care about only a part of what a line tells. */
export const DEAF_LISTENER: LineListener = {
  opened: ignore,
  audio: ignore,
  trackAudio: ignore,
  clear: ignore,
  mark: ignore,
  report: ignore,
  late: ignore,
  closed: ignore,
};
