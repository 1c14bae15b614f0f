import WebSocket from 'ws';
import { CallbackError, explain } from '../core/errors.ts';
import type { Line, LineEnd, LineListener } from '../core/line.ts';
import { redactUrl, scrubber, secretsInUrl } from '../core/secrets.ts';
import { isHttpUrl, type Target } from '../core/target.ts';
import { printable } from '../core/text.ts';
import { TRANSPORTS } from '../core/transports.ts';
import { headersFor, networkCause, statusRemedy } from './http.ts';
import { protocolOf } from './protocol-of.ts';
import { RateLimit } from './rate-limit.ts';
import { type DialOptions, HANDSHAKE_TIMEOUT_S, safeReport } from './transport.ts';
import type { Incoming, Wire, WireMessage } from './wire.ts';

const CLOSE_TIMEOUT_MS = 1000;
/** Holds two minutes of 48 kHz audio. */
const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
/** 1005 is a close frame with no code, which is what a bare `close()` sends. */
const CLEAN_CLOSE_CODES = [1000, 1001, 1005];
const TRY_AGAIN_LATER = 1013;
/** A message that is not audio costs as much as this many that are, and more by its size. */
const TEXT_COST = 10;

/** One call that is about to be placed. */
export interface Placement {
  /** The call's and the run's ids, which go with every request. */
  headers: Record<string, string>;
  signal: AbortSignal;
  note(text: string): void;
}

export interface Endpoint {
  url: string;
  wire: Wire;
  headers?: Record<string, string>;
  /** What was handed out for this call alone, and must not be logged. */
  secrets?: string[];
  /** What to check if it answers 401 or 403. */
  refusedRemedy?: string;
  /** Says where `url` came from, if not from the user. */
  namedBy?: string;
}

/** Finds one call's socket, which can take a request first. What it throws continues "Cannot connect to …:". */
export type Locate = (placement: Placement) => Promise<Endpoint>;

/** One call over a WebSocket, in whichever wire format. */
export class SocketLine implements Line {
  private readonly rate = new RateLimit(50_000, 5000);
  private readonly locating = new AbortController();
  private readonly handshake: NodeJS.Timeout;
  private endpoint: Endpoint | undefined;
  private socket: WebSocket | undefined;
  private gone: Promise<unknown> | undefined;
  private opened = false;
  private hasHadAudio = false;
  private ended = false;

  constructor(
    private readonly target: Target,
    locate: Locate,
    private options: DialOptions,
    callId: string,
    private readonly listener: LineListener,
  ) {
    this.handshake = setTimeout(() => this.timeOut(), HANDSHAKE_TIMEOUT_S * 1000);
    const headers = { 'X-Callback-Call-Id': callId, 'X-Callback-Run-Id': options.runId };
    const note = (text: string): void => listener.report({ type: 'agent_message', text });
    locate({ headers, signal: this.locating.signal, note })
      .then((endpoint) => this.ended || this.connect(endpoint, headers))
      .catch((error) =>
        this.failToConnect(error instanceof CallbackError ? explain(error) : `${networkCause(error)}.`),
      );
  }

  send(frame: Int16Array): void {
    this.write((wire) => [wire.audio(frame)]);
  }

  press(key: string): void {
    this.write((wire) => [wire.key(key)]);
  }

  async hangUp(): Promise<undefined> {
    this.ended = true;
    this.stopConnecting();
    this.write((wire) => wire.closing());
    this.socket?.close(1000, 'caller hung up');
    const deadline = setTimeout(() => this.socket?.terminate(), CLOSE_TIMEOUT_MS);
    await this.gone;
    clearTimeout(deadline);
  }

  private connect(endpoint: Endpoint, idHeaders: Record<string, string>): void {
    this.endpoint = endpoint;
    const { runId, scrub } = this.options;
    const scrubOwn = scrubber({}, [...(endpoint.secrets ?? []), ...secretsInUrl(endpoint.url)]);
    this.options = { runId, scrub: (text) => scrubOwn(scrub(text)) };
    const socket = new WebSocket(endpoint.url, {
      headers: { ...headersFor(endpoint.url, this.target), ...endpoint.headers, ...idHeaders },
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    this.socket = socket;
    this.gone = new Promise((resolve) => socket.once('close', resolve));
    socket.on('open', () => {
      this.stopConnecting();
      this.opened = true;
      this.write((wire) => wire.opening());
      this.listener.opened();
    });
    socket.on('message', (data, isBinary) => this.ended || this.onMessage(data as Buffer, isBinary));
    socket.on('ping', () => this.withinRate(TEXT_COST));
    socket.on('pong', () => this.withinRate(TEXT_COST));
    socket.on('error', (error) => this.onError(error));
    socket.on('close', (code, reason) => this.onClose(code, reason.toString()));
  }

  private write(compose: (wire: Wire) => WireMessage[]): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    for (const message of compose(this.endpoint!.wire)) this.socket.send(message);
  }

  private withinRate(cost: number): boolean {
    if (this.rate.allows(performance.now(), cost)) return true;
    this.cutOff({
      reason: 'flood',
      detail: 'The agent flooded the line with messages. Check its send loop.',
    });
    return false;
  }

  private onMessage(data: Buffer, isBinary: boolean): void {
    const speaks = this.hasHadAudio ? undefined : protocolOf(data, isBinary);
    if (speaks && speaks !== this.target.transport) {
      this.wrongProtocol(speaks);
      return;
    }
    const incoming = this.endpoint!.wire.decode(data, isBinary);
    const isCheap = incoming.kind === 'audio' || (incoming.kind === 'mark' && data.length < 500);
    if (this.withinRate(isCheap ? 1 : TEXT_COST + data.length / 500)) this.deliver(incoming, data, isBinary);
  }

  private deliver(incoming: Incoming, data: Buffer, isBinary: boolean): void {
    const { listener, options } = this;
    this.hasHadAudio ||= incoming.kind === 'audio' && incoming.samples.length > 0;
    if (incoming.kind === 'audio') listener.audio(incoming.samples);
    else if (incoming.kind === 'clear') listener.clear();
    else if (incoming.kind === 'mark') listener.mark(() => this.write(() => [incoming.reply()]));
    else if (incoming.kind === 'hangup') this.end({ reason: 'agent_hangup' });
    else if (incoming.kind === 'report') listener.report(safeReport(incoming.report, options));
    else if (incoming.kind === 'garbage') {
      const sample = isBinary ? '' : ` ("${printable(options.scrub(data.toString()), 60)}")`;
      this.cutOff({
        reason: 'garbage',
        detail: `The agent sent ${incoming.what}${sample}. ${incoming.remedy}`,
      });
    }
  }

  private wrongProtocol(speaks: LineEnd['speaks']): void {
    const detail = `The agent's messages are not ${TRANSPORTS[this.target.transport].title}.`;
    this.cutOff({ reason: 'garbage', detail, speaks });
  }

  private onError(error: NodeJS.ErrnoException): void {
    if (!this.opened) {
      const status = Number(/^Unexpected server response: (\d+)/.exec(error.message)?.[1]);
      const remedy = statusRemedy(status, this.endpoint?.refusedRemedy);
      this.failToConnect(
        `${status ? `it answered HTTP ${status} in place of a WebSocket. ${remedy}` : networkCause(error)}.`,
      );
    } else if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') {
      const detail = `The agent flooded the line with one message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`;
      this.cutOff({ reason: 'flood', detail });
    } else {
      const reason = error.code?.startsWith('WS_ERR') ? 'garbage' : 'connection_lost';
      this.cutOff({ reason, detail: `The connection broke: ${error.message}. See the agent's own log.` });
    }
  }

  private onClose(code: number, reason: string): void {
    if (CLEAN_CLOSE_CODES.includes(code)) {
      this.end({ reason: 'agent_hangup' });
      return;
    }
    const closing = `close code ${code}${reason ? `, "${printable(this.options.scrub(reason))}"` : ''}`;
    if (code === TRY_AGAIN_LATER && !this.hasHadAudio) {
      this.end({
        reason: 'busy',
        detail: `The agent was busy (${closing}). See whether another client holds it.`,
      });
    } else {
      const detail = `The connection broke in mid-call (${closing}). See the agent's own log.`;
      this.end({ reason: 'connection_lost', detail });
    }
  }

  private timeOut(): void {
    const cause =
      this.endpoint || !isHttpUrl(this.target.url)
        ? `it did not finish the WebSocket handshake in ${HANDSHAKE_TIMEOUT_S} s. Check that it is a WebSocket server.`
        : `it did not answer in ${HANDSHAKE_TIMEOUT_S} s. See the agent's own log.`;
    this.failToConnect(cause);
  }

  private failToConnect(cause: string): void {
    const { url = this.target.url, namedBy = '' } = this.endpoint ?? {};
    const detail = printable(
      this.options.scrub(`Cannot connect to ${redactUrl(url)}: ${cause} ${namedBy}`.trim()),
    );
    this.cutOff({ reason: 'no_connection', detail });
  }

  private stopConnecting(): void {
    clearTimeout(this.handshake);
    this.locating.abort();
  }

  /** No closing handshake: reading on from such an agent would slow the other calls. */
  private cutOff(end: LineEnd): void {
    this.socket?.terminate();
    this.end(end);
  }

  private end(end: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.stopConnecting();
    this.listener.closed(end);
  }
}
