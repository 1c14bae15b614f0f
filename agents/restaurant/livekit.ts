import { once } from 'node:events';
import { type JobAssignment, JobStatus, JobType, ServerMessage, WorkerMessage } from '@livekit/protocol';
import { AccessToken } from 'livekit-server-sdk';
import WebSocket from 'ws';
import { CallbackError } from '../../src/core/errors.ts';
import { redactUrl } from '../../src/core/secrets.ts';
import { type LiveKitSettings, withScheme } from '../../src/core/target.ts';
import { VERSION } from '../../src/package.ts';
import { networkCause } from '../../src/transports/http.ts';
import { RoomPool } from '../../src/transports/livekit/room-pool.ts';
import { asText, parseJson } from '../../src/transports/wire.ts';
import type { Restaurant } from './restaurant.ts';
import { RoomCall } from './room-call.ts';

const IDENTITY = 'restaurant-agent';
const HANDSHAKE_TIMEOUT_MS = 15_000;
const PING_EVERY_MS = 10_000;

type ToServer = NonNullable<ConstructorParameters<typeof WorkerMessage>[0]>['message'];

/** Registers with a LiveKit server as an agent worker, and joins the rooms that it is dispatched to. */
export class LiveKitWorker {
  private readonly pool = new RoomPool();
  private readonly calls = new Map<string, RoomCall>();
  private socket: WebSocket | undefined;
  private pinging: NodeJS.Timeout | undefined;

  constructor(
    private readonly restaurant: Restaurant,
    private readonly url: string,
    private readonly settings: LiveKitSettings,
    private readonly onFault: (error: unknown) => void,
  ) {}

  async register(): Promise<void> {
    const { apiKey, apiSecret, agentName } = this.settings;
    const token = new AccessToken(apiKey, apiSecret);
    token.addGrant({ agent: true });
    const socket = new WebSocket(new URL('/agent', withScheme(this.url, 'ws')), {
      headers: { Authorization: `Bearer ${await token.toJwt()}` },
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    });
    this.socket = socket;
    socket.on('message', (data) => this.onMessage(ServerMessage.fromBinary(data as Buffer)));
    try {
      await once(socket, 'open');
      this.send({ case: 'register', value: { type: JobType.JT_ROOM, agentName, version: VERSION } });
      await once(socket, 'message', { signal: AbortSignal.timeout(HANDSHAKE_TIMEOUT_MS) });
    } catch (error) {
      const remedy = 'Check the URL, LIVEKIT_API_KEY and LIVEKIT_API_SECRET.';
      throw new CallbackError(
        `The agent cannot register with ${redactUrl(this.url)}: ${networkCause(error)}.`,
        remedy,
      );
    }
    const lost = (): void => this.onFault(new CallbackError('The agent has lost its LiveKit server.'));
    socket.on('error', lost).on('close', lost);
    this.pinging = setInterval(
      () => this.send({ case: 'ping', value: { timestamp: BigInt(Date.now()) } }),
      PING_EVERY_MS,
    );
  }

  async close(): Promise<void> {
    clearInterval(this.pinging);
    await Promise.all([...this.calls.values()].map((call) => call.end()));
    this.socket
      ?.removeAllListeners('close')
      .on('error', () => {})
      .terminate();
    await this.pool.close();
  }

  private onMessage({ message }: ServerMessage): void {
    if (message.case === 'availability') {
      const { id: jobId, room } = message.value.job!;
      // On a server that real callers use too, automatic dispatch offers it their rooms as well.
      const available = room?.name.startsWith(`${this.settings.roomPrefix}-`);
      this.send({ case: 'availability', value: { jobId, available, participantIdentity: IDENTITY } });
    } else if (message.case === 'assignment') {
      this.join(message.value);
    } else if (message.case === 'termination') {
      void this.calls.get(message.value.jobId)?.end();
    }
  }

  private join({ job, url, token }: JobAssignment): void {
    const jobId = job!.id;
    const metadata = parseJson(job!.room?.metadata ?? '');
    const ids = { callId: asText(metadata?.callback_call_id), runId: asText(metadata?.callback_run_id) };
    const onEnd = (): void => {
      this.calls.delete(jobId);
      this.send({ case: 'updateJob', value: { jobId, status: JobStatus.JS_SUCCESS } });
    };
    const seat = { url: url || withScheme(this.url, 'ws'), token };
    this.calls.set(jobId, new RoomCall(this.restaurant, this.pool, seat, ids, onEnd));
  }

  private send(message: ToServer): void {
    if (this.socket?.readyState === WebSocket.OPEN)
      this.socket.send(new WorkerMessage({ message }).toBinary());
  }
}
