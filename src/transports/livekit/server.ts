import {
  AccessToken,
  AgentDispatchClient,
  RoomAgentDispatch,
  RoomServiceClient,
  ServerError,
} from 'livekit-server-sdk';
import { CallbackError } from '../../core/errors.ts';
import { type LiveKitSettings, withScheme } from '../../core/target.ts';
import { networkCause, withoutLogin } from '../http.ts';
import type { Seat } from './messages.ts';

const CREATE_TIMEOUT_S = 15;
const QUICK_TIMEOUT_S = 4;
/** If Callback is killed, the server removes a room this long after its last participant has left. */
const ABANDONED_ROOM_S = 20;

type Dispatch = Pick<LiveKitSettings, 'agentName' | 'metadata'>;

/** Why a request to the server failed, to follow "Cannot connect to …:". */
function failure(error: unknown): CallbackError {
  if ((error as Error).name === 'TimeoutError') {
    return new CallbackError(`it did not answer in ${CREATE_TIMEOUT_S} s.`, 'Check the URL.');
  }
  if (!(error instanceof ServerError)) {
    return new CallbackError(
      error instanceof SyntaxError ? 'it is no LiveKit server.' : `${networkCause(error)}.`,
    );
  }
  const { status, code, message } = error;
  if (status === 401 || status === 403) {
    const remedy = 'Check LIVEKIT_API_KEY and LIVEKIT_API_SECRET, or the variables that the target names.';
    // Its own message repeats the key or the token.
    return new CallbackError(`it refused the API credentials (HTTP ${status}).`, remedy);
  }
  if (code === undefined) return new CallbackError(`it answered HTTP ${status}, as no LiveKit server would.`);
  return new CallbackError(`it would not make a room: ${message} (${code}).`);
}

/** A LiveKit server's API, as far as a call needs it. */
export class LiveKitServer {
  private readonly apiUrl: string;

  constructor(
    private readonly url: string,
    private readonly settings: Pick<LiveKitSettings, 'apiKey' | 'apiSecret'>,
  ) {
    this.apiUrl = withoutLogin(withScheme(url, 'http'));
  }

  /** With no dispatch given, the server sends every worker that has no name. */
  async createRoom(
    name: string,
    metadata: object,
    { agentName, metadata: jobMetadata }: Dispatch,
  ): Promise<void> {
    const isAutomatic = agentName === undefined && jobMetadata === undefined;
    const room = {
      name,
      metadata: JSON.stringify(metadata),
      agents: isAutomatic ? [] : [new RoomAgentDispatch({ agentName, metadata: jobMetadata })],
      emptyTimeout: ABANDONED_ROOM_S + CREATE_TIMEOUT_S,
      departureTimeout: ABANDONED_ROOM_S,
    };
    try {
      await this.rooms(CREATE_TIMEOUT_S).createRoom(room);
    } catch (error) {
      throw failure(error);
    }
  }

  /** Whether a worker has taken the room, or anybody has joined it. */
  async hasAgent(room: string): Promise<boolean> {
    const { apiKey, apiSecret } = this.settings;
    const client = new AgentDispatchClient(this.apiUrl, apiKey, apiSecret, {
      requestTimeout: QUICK_TIMEOUT_S,
    });
    // Asked again and again, so a failure is only a no.
    const dispatches = await client.listDispatch(room).catch(() => []);
    const participants = await this.rooms(QUICK_TIMEOUT_S)
      .listParticipants(room)
      .catch(() => []);
    return participants.length > 0 || dispatches.some(({ state }) => state?.jobs.length);
  }

  /** Resolves to whether the server answered at all. A room that it will not remove expires by itself. */
  async removeRoom(name: string): Promise<boolean> {
    try {
      await this.rooms(QUICK_TIMEOUT_S).deleteRoom(name);
      return true;
    } catch (error) {
      return error instanceof ServerError && error.status < 500;
    }
  }

  async seat(room: string, identity: string, attributes?: Record<string, string>): Promise<Seat> {
    const token = new AccessToken(this.settings.apiKey, this.settings.apiSecret, { identity, attributes });
    token.addGrant({ roomJoin: true, room, canPublish: true, canSubscribe: true, canPublishData: true });
    return { url: withScheme(this.url, 'ws'), token: await token.toJwt() };
  }

  private rooms(requestTimeout: number): RoomServiceClient {
    const { apiKey, apiSecret } = this.settings;
    return new RoomServiceClient(this.apiUrl, apiKey, apiSecret, { requestTimeout });
  }
}
