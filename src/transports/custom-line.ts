import { explain } from '../core/errors.ts';
import type { Line, LineEnd, LineListener } from '../core/line.ts';
import type { AgentEvents, CustomLine, CustomTransport } from '../core/plugins.ts';
import { printable } from '../core/text.ts';
import { type DialOptions, HANDSHAKE_TIMEOUT_S } from './transport.ts';

const CLOSE_TIMEOUT_MS = 2000;

/** One call over a user's own transport. Whatever that throws ends the call as `not_run`. */
export class CustomCall implements Line {
  private readonly handshake: NodeJS.Timeout;
  private line: CustomLine | undefined;
  private closing: Promise<undefined> | undefined;
  /** What the agent did before its line was handed over, such as greeting. */
  private early: (() => void)[] = [];

  constructor(
    transport: CustomTransport,
    private readonly options: DialOptions,
    callId: string,
    private readonly listener: LineListener,
  ) {
    const giveUp = (): void => this.fail(`It did not connect in ${HANDSHAKE_TIMEOUT_S} s.`);
    this.handshake = setTimeout(giveUp, HANDSHAKE_TIMEOUT_S * 1000);
    Promise.resolve()
      .then(() => transport.dial(this.agentEvents(), { id: callId, runId: options.runId }))
      .then((line) => this.open(line))
      .catch((error) => this.fail(error));
  }

  send(frame: Int16Array): void {
    // A copy, as the recording holds the same samples.
    this.guarded(() => this.line?.send(frame.slice()));
  }

  press(key: string): void {
    this.guarded(() => this.line?.press?.(key));
  }

  hangUp(): Promise<LineEnd | undefined> {
    clearTimeout(this.handshake);
    this.closing ??= new Promise((resolve) => {
      const deadline = setTimeout(resolve, CLOSE_TIMEOUT_MS, undefined);
      const done = (): void => {
        clearTimeout(deadline);
        resolve(undefined);
      };
      Promise.resolve()
        .then(() => this.line?.close())
        .then(done, done);
    });
    return this.closing;
  }

  private async open(line: CustomLine): Promise<void> {
    clearTimeout(this.handshake);
    if (this.closing) return line.close();
    this.line = line;
    this.listener.opened();
    for (const act of this.early.splice(0)) act();
  }

  private agentEvents(): AgentEvents {
    const once = (act: () => void): void => {
      if (this.line) act();
      else if (!this.closing) this.early.push(act);
    };
    return {
      audio: (samples) => {
        if (!ArrayBuffer.isView(samples) || samples.BYTES_PER_ELEMENT !== 2)
          return this.fail('audio() takes an Int16Array.');
        const copy = Int16Array.from(samples);
        once(() => this.listener.audio(copy));
      },
      clear: () => once(() => this.listener.clear()),
      hangUp: () => once(() => this.listener.closed({ reason: 'agent_hangup' })),
      fail: (error) => this.fail(error),
    };
  }

  private guarded(act: () => unknown): void {
    try {
      Promise.resolve(act()).catch((error) => this.fail(error));
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    const detail = `Your transport failed: ${printable(this.options.scrub(explain(error) ?? ''))}`;
    this.listener.closed({ reason: this.line ? 'connection_lost' : 'no_connection', detail });
  }
}
