import type { EndReason } from './events.ts';

export interface LineEnd {
  reason: EndReason;
  detail?: string;
}

/** What a transport tells the call. Audio is 16 kHz mono, in pieces of any size. */
export interface LineListener {
  opened(): void;
  audio(samples: Int16Array): void;
  clear(): void;
  message(text: string): void;
  /** The line never opened, or has ended from the agent's side. Nothing follows. */
  closed(end: LineEnd): void;
}

export interface Line {
  send(frame: Int16Array): void;
  /** Safe at any moment, and more than once. */
  hangUp(): Promise<void>;
}

export type Dial = (callId: string, listener: LineListener) => Line;
