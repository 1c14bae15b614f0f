import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { explain } from '../../core/errors.ts';
import type { Dial, Line, LineEnd, LineListener } from '../../core/line.ts';
import { redactUrl } from '../../core/secrets.ts';
import type { LiveKitSettings, Target } from '../../core/target.ts';
import { printable } from '../../core/text.ts';
import { type DialOptions, safeReport, type Transport } from '../transport.ts';
import { lostInMidCall } from './messages.ts';
import { type RoomListener, RoomPool } from './room-pool.ts';
import { LiveKitServer } from './server.ts';

/** callback-voice's own agent knows the caller by this identity. */
export const CALLER_IDENTITY = 'callback-caller';
const DISPATCH_AGAIN_MS = 1500;
/** How long a hang-up waits for a room that is still being made, so as to remove it. */
const CREATION_GRACE_MS = 1000;

export class LiveKitTransport implements Transport {
  readonly settings: LiveKitSettings;
  readonly server: LiveKitServer;
  readonly pool = new RoomPool();
  /** Nothing shows when a worker that Callback has started is ready, but for its joining a room. */
  isWorkerStarting: boolean;
  /** Puts somebody into each new room, where no worker is to be dispatched. */
  onRoom: ((room: string) => Promise<void>) | undefined;

  constructor(
    readonly target: Target,
    readonly options: DialOptions,
  ) {
    this.settings = target.livekit!;
    this.server = new LiveKitServer(target.url, this.settings);
    this.isWorkerStarting = target.launch !== undefined;
  }

  readonly dial: Dial = (callId, listener) => new LiveKitLine(this, callId, listener);

  close(): Promise<void> {
    return this.pool.close();
  }
}

/** One call: a room of its own, an agent dispatched to it, and its removal. */
class LiveKitLine implements Line {
  private readonly room: string;
  private readonly creation: Promise<void>;
  private readonly timers: NodeJS.Timeout[] = [];
  private reached: 'nothing' | 'room' | 'joined' | 'company' | 'opened' = 'nothing';
  private line: Line | undefined;
  private dispatching: Promise<void> | undefined;
  private hangingUp: Promise<LineEnd | undefined> | undefined;
  private ended = false;

  constructor(
    private readonly transport: LiveKitTransport,
    callId: string,
    private readonly listener: LineListener,
  ) {
    const { settings, server, options, target } = transport;
    this.room = `${settings.roomPrefix}-${callId}-${randomBytes(4).toString('hex')}`;
    const metadata = { callback_call_id: callId, callback_run_id: options.runId };
    const { agentName, metadata: jobMetadata } = settings;
    this.creation = server.createRoom(this.room, metadata, { agentName, metadata: jobMetadata }).then(() => {
      this.reached = 'room';
    });
    const waitS = Math.max(
      settings.joinTimeoutS,
      transport.isWorkerStarting ? target.launch!.readyTimeoutS : 0,
    );
    this.creation
      .then(() => this.join(waitS))
      .catch((error) => this.end({ reason: 'no_connection', detail: explain(error) }));
  }

  send(frame: Int16Array): void {
    this.line?.send(frame);
  }

  press(key: string): void {
    this.line?.press(key);
  }

  hangUp(): Promise<LineEnd | undefined> {
    this.ended = true;
    this.stopWaiting();
    this.hangingUp ??= this.leaveAndRemove();
    return this.hangingUp;
  }

  private async join(waitS: number): Promise<void> {
    const { server, settings, pool } = this.transport;
    const seat = await server.seat(this.room, CALLER_IDENTITY, settings.attributes);
    await this.transport.onRoom?.(this.room);
    if (this.ended) return;
    this.line = pool.join({ ...seat, hears: settings.agentIdentity }, this.roomListener());
    const giveUp = (): void => this.end({ reason: 'no_connection', detail: this.whoIsMissing(waitS) });
    this.timers.push(setTimeout(giveUp, waitS * 1000));
    if (this.transport.isWorkerStarting)
      this.timers.push(setInterval(() => this.dispatchAgain(), DISPATCH_AGAIN_MS));
  }

  private roomListener(): RoomListener {
    const { listener, transport } = this;
    return {
      progress: (reached) => {
        if (this.reached !== 'opened') this.reached = reached;
      },
      opened: () => {
        this.reached = 'opened';
        transport.isWorkerStarting = false;
        this.stopWaiting();
        listener.opened();
      },
      audio: (samples) => listener.audio(samples),
      trackAudio: (track, samples, agoMs) => listener.trackAudio(track, samples, agoMs),
      clear: () => listener.clear(),
      mark: (onPlayed) => listener.mark(onPlayed),
      report: (report) => listener.report(safeReport(report, transport.options)),
      late: (lateMs) => listener.late(lateMs),
      closed: (end) => this.end(end),
    };
  }

  private dispatchAgain(): void {
    if (this.reached !== 'joined' || this.dispatching) return;
    const { server, settings } = this.transport;
    // If it fails, the next try or the timeout follows.
    const tried = server.dispatchAgain(this.room, settings).catch(() => {});
    this.dispatching = tried.then(() => {
      this.dispatching = undefined;
    });
  }

  private whoIsMissing(waitS: number): string {
    const { agentName, agentIdentity } = this.transport.settings;
    if (this.reached === 'room') {
      return `the caller could not join the room in ${waitS} s. Check that this machine can reach the server's media ports.`;
    }
    if (this.reached === 'company') {
      return `the agent joined the room, but published no audio track in ${waitS} s. See the agent's own log.`;
    }
    const identity = agentIdentity === undefined ? '' : ` as "${agentIdentity}"`;
    const worker =
      agentName === undefined
        ? 'Check that its worker is running. One that has an agent name needs --agent-name or agent_name'
        : `Check that a worker is running with the agent name "${agentName}"`;
    return `no agent joined the room${identity} in ${waitS} s. ${worker}, or raise join_timeout_s for a slow start.`;
  }

  private async leaveAndRemove(): Promise<LineEnd | undefined> {
    const created = this.creation.catch(() => {});
    await Promise.race([created, sleep(CREATION_GRACE_MS, undefined, { ref: false })]);
    // A dispatch that arrived after the removal would make the room again.
    await Promise.all([this.line?.hangUp(), this.dispatching]);
    if (this.reached === 'nothing') return undefined;
    const { server } = this.transport;
    const isAlive = (await server.removeRoom(this.room)) || (await server.removeRoom(this.room));
    // A server that hangs, or a network that is cut, is silent for longer than a caller waits for a reply.
    return isAlive
      ? undefined
      : { reason: 'connection_lost', detail: lostInMidCall('the server stopped answering') };
  }

  private stopWaiting(): void {
    for (const timer of this.timers) clearTimeout(timer);
  }

  private end({ reason, detail }: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.stopWaiting();
    const { target, options } = this.transport;
    const told =
      reason === 'no_connection' ? `Cannot connect to ${redactUrl(target.url)}: ${detail}` : detail;
    this.listener.closed({ reason, detail: told && printable(options.scrub(told)) });
  }
}
