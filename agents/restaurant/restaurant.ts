import { RealClock } from '../../src/call/real-clock.ts';
import { explain } from '../../src/core/errors.ts';
import { printable } from '../../src/core/text.ts';
import { Bookings } from './bookings.ts';
import type { Bug } from './bugs.ts';
import { Dialog } from './dialog.ts';
import type { AgentLine } from './mouth.ts';
import { Session } from './session.ts';
import { SpanishDialog } from './spanish.ts';
import type { Language, Speech } from './speech.ts';

const REMEMBERED_CALLS = 5000;

export interface RestaurantOptions {
  bugs: readonly Bug[];
  language: Language;
  extraLatencyS: number;
  speech: Speech;
  log(line: string): void;
}

/** A call that has come in, over whichever transport. */
export interface IncomingCall extends AgentLine {
  callId: string | undefined;
  runId: string | undefined;
  /** For this call only, on top of the agent's own. */
  bugs?: readonly Bug[];
  sendTranscript?(speaker: 'caller' | 'agent', text: string): void;
  /** Ends the call because the agent cannot go on. */
  fail(): void;
}

/** The agent behind all of its lines: it answers calls, and remembers what each one booked. */
export class Restaurant {
  readonly clock = new RealClock();
  private readonly calls = new Map<string, { runId: string; bookings: Bookings }>();
  private callCount = 0;

  constructor(private readonly options: RestaurantOptions) {}

  answer(call: IncomingCall): Session {
    const { callId = `call-${++this.callCount}`, runId = '' } = call;
    const bookings = new Bookings();
    this.calls.delete(callId);
    this.calls.set(callId, { runId, bookings });
    if (this.calls.size > REMEMBERED_CALLS) this.calls.delete(this.calls.keys().next().value!);

    const bugs = new Set([...this.options.bugs, ...(call.bugs ?? [])]);
    const startMs = this.clock.nowMs();
    const note = (text: string): void =>
      this.log(`${callId} ${((this.clock.nowMs() - startMs) / 1000).toFixed(1)} s ${text}`);
    return new Session({
      ...this.options,
      clock: this.clock,
      bugs,
      dialog: this.options.language === 'es' ? new SpanishDialog(bugs) : new Dialog(bookings, bugs),
      line: call,
      note,
      log: (speaker, text) => {
        note(`${speaker}: ${text}`);
        call.sendTranscript?.(speaker, text);
      },
      onError: (error) => {
        note(`failed: ${explain(error)}`);
        call.fail();
      },
    });
  }

  /** Call ids repeat from run to run, and an old record must not pass a new call. */
  bookingsOf(callId: string, runId: string | null): Bookings | undefined {
    const call = this.calls.get(callId);
    return call && (runId ?? call.runId) === call.runId ? call.bookings : undefined;
  }

  log(line: string): void {
    this.options.log(printable(line));
  }
}
