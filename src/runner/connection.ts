import type { CallEvent, EventOf } from '../core/events.ts';
import type { Dial } from '../core/line.ts';
import type { Env } from '../core/secrets.ts';
import type { Target } from '../core/target.ts';
import type { TransportName } from '../core/transports.ts';
import { openTransport } from '../transports/index.ts';
import type { DialOptions, Transport } from '../transports/transport.ts';
import { AgentProcess } from './agent-process.ts';
import { guessProtocol } from './guess-protocol.ts';
import { scrubberFor } from './target-secrets.ts';

export interface ConnectionOptions {
  runId: string;
  env: Env;
  signal: AbortSignal;
  /** An agent that Callback started has failed, in a way that its calls would not show. */
  onFault(error: unknown): void;
}

/** One target for the length of a run: its process if Callback starts it, and the transport that calls it. */
export class Connection {
  private dialOptions: DialOptions;
  private readonly process: AgentProcess;
  private transport: Transport | undefined;
  private hasBeenHeard = false;
  private guess: Promise<TransportName | undefined> | undefined;

  constructor(
    public target: Target,
    private readonly options: ConnectionOptions,
  ) {
    this.dialOptions = { runId: options.runId, scrub: scrubberFor(target, options.env) };
    this.process = new AgentProcess(target, this.dialOptions.scrub);
  }

  get agentOutput(): string {
    return this.process.output;
  }

  /** As the agent is told it. */
  get runId(): string {
    return this.dialOptions.runId;
  }

  async open(): Promise<void> {
    const { env, signal, onFault } = this.options;
    if (this.target.launch) this.target = await this.process.start(env, signal, onFault);
    this.transport = await openTransport(this.target, this.dialOptions);
    if (this.target.launch) await this.transport.awaitAgent?.(signal);
  }

  readonly dial: Dial = (callId, listener) => this.transport!.dial(callId, listener);

  /** From now on the agent is told another run id, so that what a call saved is not taken for its second try's. */
  async startOver(): Promise<void> {
    await this.transport!.close();
    this.dialOptions = { ...this.dialOptions, runId: `${this.options.runId}-again` };
    this.transport = await openTransport(this.target, this.dialOptions);
  }

  /** Tries the other protocols on the agent, once however often it is asked. */
  guessProtocol(): Promise<TransportName | undefined> {
    this.guess ??= guessProtocol(this.target, this.dialOptions, this.options.signal);
    return this.guess;
  }

  /** Adds to a call's last event which protocol the agent seems to speak, if no audio has ever come from it. */
  async explainSilence(events: readonly CallEvent[]): Promise<void> {
    const ended = events.at(-1) as EventOf<'ended'>;
    this.hasBeenHeard ||= Boolean(ended.received_s);
    if (this.hasBeenHeard || this.target.custom || ['aborted', 'busy', 'flood'].includes(ended.reason))
      return;
    ended.speaks ??= await this.guessProtocol();
  }

  async close(): Promise<void> {
    await Promise.all([this.transport?.close(), this.process.stop()]);
  }
}
