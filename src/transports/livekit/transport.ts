import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { explain } from '../../core/errors.ts';
import type { Dial, Line, LineEnd, LineListener } from '../../core/line.ts';
import { redactUrl } from '../../core/secrets.ts';
import type { LiveKitSettings, Target } from '../../core/target.ts';
import { printable } from '../../core/text.ts';
import { type DialOptions, safeReport, type Transport } from '../transport.ts';
import { awaitWorker } from './await-worker.ts';
import { lostInMidCall } from './messages.ts';
import type { RoomListener } from './room-line.ts';
import { RoomPool } from './room-pool.ts';
import { LiveKitServer } from './server.ts';

/** callback-voice's own agent knows the caller by this identity. */
export const CALLER_IDENTITY = 'callback-caller';
/** How long a hang-up waits for a room that is still being made, so as to remove it. */
const CREATION_GRACE_MS = 1000;

export class LiveKitTransport implements Transport {
  readonly settings: LiveKitSettings;
  readonly server: LiveKitServer;
  readonly pool = new RoomPool();
  /** Puts somebody into each new room, where no worker is to be dispatched. */
  onRoom: ((room: string) => Promise<void>) | undefined;
  private readyRoom: string | undefined;

  constructor(
    readonly target: Target,
    readonly options: DialOptions,
  ) {
    this.settings = target.livekit!;
    this.server = new LiveKitServer(target.url, this.settings);
  }

  readonly dial: Dial = (callId, listener) => new LiveKitLine(this, callId, listener);

  async awaitAgent(signal: AbortSignal): Promise<void> {
    this.readyRoom = await awaitWorker(this.server, this.target, signal);
  }

  async close(): Promise<void> {
    // A worker that joins a room just after its removal makes it anew.
    await Promise.all([this.pool.close(), this.readyRoom && this.server.removeRoom(this.readyRoom)]);
  }
}

/** One call: a room of its own, an agent dispatched to it, and its removal. */
class LiveKitLine implements Line {
  private readonly room: string;
  private readonly creation: Promise<void>;
  private joinTimeout: NodeJS.Timeout | undefined;
  private reached: 'nothing' | 'room' | 'joined' | 'company' | 'opened' = 'nothing';
  private line: Line | undefined;
  private hangingUp: Promise<LineEnd | undefined> | undefined;
  private ended = false;

  constructor(
    private readonly transport: LiveKitTransport,
    callId: string,
    private readonly listener: LineListener,
  ) {
    const { settings, server, options } = transport;
    this.room = `${settings.roomPrefix}-${callId}-${randomBytes(4).toString('hex')}`;
    const metadata = { callback_call_id: callId, callback_run_id: options.runId };
    this.creation = server.createRoom(this.room, metadata, settings).then(() => {
      this.reached = 'room';
    });
    this.creation
      .then(() => this.join())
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
    clearTimeout(this.joinTimeout);
    this.hangingUp ??= this.leaveAndRemove();
    return this.hangingUp;
  }

  private async join(): Promise<void> {
    const { server, settings, pool } = this.transport;
    const seat = await server.seat(this.room, CALLER_IDENTITY, settings.attributes);
    await this.transport.onRoom?.(this.room);
    if (this.ended) return;
    this.line = pool.join({ ...seat, hears: settings.agentIdentity }, this.roomListener());
    const giveUp = (): void => this.end({ reason: 'no_connection', detail: this.whoIsMissing() });
    this.joinTimeout = setTimeout(giveUp, settings.joinTimeoutS * 1000);
  }

  private roomListener(): RoomListener {
    const { listener, transport } = this;
    return {
      progress: (reached) => {
        if (this.reached !== 'opened') this.reached = reached;
      },
      opened: () => {
        this.reached = 'opened';
        clearTimeout(this.joinTimeout);
        listener.opened();
      },
      trackAudio: (track, samples, agoMs) => listener.trackAudio(track, samples, agoMs),
      report: (report) => listener.report(safeReport(report, transport.options)),
      late: (lateMs) => listener.late(lateMs),
      closed: (end) => this.end(end),
    };
  }

  private whoIsMissing(): string {
    const { agentName, agentIdentity, joinTimeoutS: waitS } = this.transport.settings;
    if (this.reached === 'room') {
      return `the caller could not join the room in ${waitS} s. Check that this machine can reach the server's media ports.`;
    }
    if (this.reached === 'company') {
      return `the agent joined the room, but published no audio track in ${waitS} s, which the caller waits for. See the agent's own log.`;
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
    await this.line?.hangUp();
    if (this.reached === 'nothing') return undefined;
    const { server } = this.transport;
    const isAlive = (await server.removeRoom(this.room)) || (await server.removeRoom(this.room));
    // A server that hangs, or a network that is cut, is silent for longer than a caller waits for a reply.
    return isAlive
      ? undefined
      : { reason: 'connection_lost', detail: lostInMidCall('the server stopped answering') };
  }

  private end({ reason, detail }: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.joinTimeout);
    const { target, options } = this.transport;
    const told =
      reason === 'no_connection' ? `Cannot connect to ${redactUrl(target.url)}: ${detail}` : detail;
    this.listener.closed({ reason, detail: told && printable(options.scrub(told)) });
  }
}
