import type { AgentReport } from '../core/events.ts';
import type { Dial } from '../core/line.ts';
import type { Scrub } from '../core/secrets.ts';
import { printable } from '../core/text.ts';

export const HANDSHAKE_TIMEOUT_S = 15;

export interface DialOptions {
  runId: string;
  scrub: Scrub;
}

/** A way to call one target, any number of times at once. */
export interface Transport {
  dial: Dial;
  /** Waits for an agent that Callback has started, where an open port does not show that it is ready. */
  awaitAgent?(signal: AbortSignal): Promise<void>;
  /** Frees what its calls shared, once they have all hung up. */
  close(): Promise<void>;
}

const OWN_FIELDS = ['type', 'speaker', 'phase'];

/** What an agent reports, fit to be stored: without secrets or control characters, and of bounded length. */
export function safeReport(report: AgentReport, { scrub }: DialOptions): AgentReport {
  const fields = Object.entries(report).map(([name, text]) => [
    name,
    text === undefined || OWN_FIELDS.includes(name) ? text : printable(scrub(text)),
  ]);
  return Object.fromEntries(fields);
}
