import { RealClock } from '../../src/call/real-clock.ts';
import { explain } from '../../src/core/errors.ts';
import { printable } from '../../src/core/text.ts';
import { Bookings } from './bookings.ts';
import type { Bug } from './bugs.ts';
import type { AgentLine } from './mouth.ts';
import { Session } from './session.ts';
import type { Speech } from './speech.ts';

const REMEMBERED_CALLS = 5000;

export interface RestaurantOptions {
  bugs: ReadonlySet<Bug>;
  extraLatencyS: number;
  speech: Speech;
  log(line: string): void;
}

/** A call that has come in, over whichever transport. */
export interface IncomingCall extends AgentLine {
  callId: string | undefined;
  runId: string | undefined;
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

    return new Session({
      ...this.options,
      clock: this.clock,
      bookings,
      line: call,
      log: (speaker, text) => {
        this.log(`${callId} ${speaker}: ${text}`);
        call.sendTranscript?.(speaker, text);
      },
      onError: (error) => {
        this.log(`${callId} failed: ${explain(error)}`);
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
