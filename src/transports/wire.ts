import type { AgentReport } from '../core/events.ts';

/** Text goes in a text message, and bytes in a binary one. */
export type WireMessage = string | Uint8Array;

export type Incoming =
  | { kind: 'audio'; samples: Int16Array }
  | { kind: 'clear' }
  | { kind: 'mark'; reply(): WireMessage }
  | { kind: 'hangup' }
  | { kind: 'report'; report: AgentReport }
  | { kind: 'ignored' }
  /** `what` continues "The agent sent". */
  | { kind: 'garbage'; what: string; remedy: string };

/** One protocol's messages on one socket. It does no I/O, and its audio is 16 kHz mono on the call's side. */
export interface Wire {
  opening(): WireMessage[];
  audio(frame: Int16Array): WireMessage;
  key(key: string): WireMessage;
  closing(): WireMessage[];
  decode(data: Buffer, isBinary: boolean): Incoming;
}

/** Parsed JSON of a shape that nobody has checked. Any path into it can be read with `?.`. */
export type Unchecked = { readonly [key: string]: Unchecked } | null | undefined;

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): Unchecked {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asMessage(text: string): Incoming {
  return { kind: 'report', report: { type: 'agent_message', text } };
}
