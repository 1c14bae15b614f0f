import WebSocket from 'ws';
import type { Dial, Line, LineEnd, LineListener } from '../core/line.ts';
import { redactUrl, type Scrub } from '../core/secrets.ts';
import type { Target } from '../core/target.ts';
import { printable } from '../core/text.ts';
import { PcmWire } from './pcm-wire.ts';
import { RateLimit } from './rate-limit.ts';

const HANDSHAKE_TIMEOUT_S = 15;
const CLOSE_TIMEOUT_MS = 1000;
/** Holds two minutes of 48 kHz audio. */
const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
/** 1005 is a close frame with no code, which is what a bare `close()` sends. */
const CLEAN_CLOSE_CODES = [1000, 1001, 1005];
/** A text message costs as much as this many audio messages, and more by its size. */
const TEXT_COST = 10;

const CONNECT_REMEDIES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening there. Start the agent, or check the URL',
  ENOTFOUND: 'the host name is not known. Check the URL',
  ECONNRESET: 'it dropped the connection during the handshake. Check ws:// against wss://',
  EPROTO: 'it does not speak TLS. Try ws:// in place of wss://',
};

export interface DialOptions {
  runId: string;
  scrub: Scrub;
  handshakeTimeoutS?: number;
}

function connectFailure(error: NodeJS.ErrnoException): string {
  const known = CONNECT_REMEDIES[error.code ?? ''];
  if (known) return `${known} (${error.code})`;
  const status = /^Unexpected server response: (\d+)/.exec(error.message)?.[1];
  if (!status) return error.message;
  const remedy =
    status === '401' || status === '403' ? "Check the target's headers_env" : "Check the URL's path";
  return `it answered HTTP ${status} in place of a WebSocket. ${remedy}`;
}

export function websocketDial(target: Target, options: DialOptions): Dial {
  // Loads the resampler now, while no call is waiting for a frame.
  new PcmWire(target.sampleRateHz);
  return (callId, listener) => new SocketLine(target, options, callId, listener);
}

class SocketLine implements Line {
  private readonly socket: WebSocket;
  private readonly wire: PcmWire;
  private readonly rate = new RateLimit(50_000, 5000);
  private readonly gone: Promise<void>;
  private opened = false;
  private ended = false;

  constructor(
    private readonly target: Target,
    private readonly options: DialOptions,
    callId: string,
    private readonly listener: LineListener,
  ) {
    this.wire = new PcmWire(target.sampleRateHz);
    this.socket = new WebSocket(target.url, {
      headers: { ...target.headers, 'X-Callback-Call-Id': callId, 'X-Callback-Run-Id': options.runId },
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    });
    const timeoutS = options.handshakeTimeoutS ?? HANDSHAKE_TIMEOUT_S;
    const noAnswer = `it did not finish the WebSocket handshake in ${timeoutS} s. Check that it is a WebSocket server`;
    const handshake = setTimeout(() => this.failToConnect(noAnswer), timeoutS * 1000);
    this.gone = new Promise((resolve) => this.socket.once('close', () => resolve()));
    void this.gone.then(() => clearTimeout(handshake));

    this.socket.on('open', () => {
      clearTimeout(handshake);
      this.opened = true;
      listener.opened();
    });
    this.socket.on('message', (data, isBinary) => this.onMessage(data as Buffer, isBinary));
    this.socket.on('ping', () => this.withinRate(TEXT_COST));
    this.socket.on('pong', () => this.withinRate(TEXT_COST));
    this.socket.on('error', (error) => this.onError(error));
    this.socket.on('close', (code, reason) => this.onClose(code, reason.toString()));
  }

  send(frame: Int16Array): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(this.wire.encode(frame));
  }

  async hangUp(): Promise<void> {
    this.ended = true;
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(this.wire.hangUpMessage);
    this.socket.close(1000, 'caller hung up');
    const deadline = setTimeout(() => this.socket.terminate(), CLOSE_TIMEOUT_MS);
    await this.gone;
    clearTimeout(deadline);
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
    if (this.ended || !this.withinRate(isBinary ? 1 : TEXT_COST + data.length / 500)) return;
    const incoming = this.wire.decode(data, isBinary);
    const { scrub } = this.options;
    if (incoming.kind === 'audio') this.listener.audio(incoming.samples);
    else if (incoming.kind === 'clear') this.listener.clear();
    else if (incoming.kind === 'hangup') this.end({ reason: 'agent_hangup' });
    else if (incoming.kind === 'message') this.listener.message(printable(scrub(incoming.text)));
    else {
      const sample = printable(scrub(incoming.text), 60);
      const detail = `The agent sent text that is not JSON ("${sample}"). Send audio as binary, and JSON as text.`;
      this.cutOff({ reason: 'garbage', detail });
    }
  }

  private onError(error: NodeJS.ErrnoException): void {
    if (!this.opened) {
      this.failToConnect(connectFailure(error));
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
    const said = reason ? `, "${printable(this.options.scrub(reason))}"` : '';
    const detail = `The connection broke in mid-call (close code ${code}${said}). See the agent's own log.`;
    this.end({ reason: 'connection_lost', detail });
  }

  private failToConnect(cause: string): void {
    const detail = this.options.scrub(
      `Cannot connect to ${redactUrl(this.target.url)}: ${printable(cause)}.`,
    );
    this.cutOff({ reason: 'no_connection', detail });
  }

  /** No closing handshake: reading on from such an agent would slow the other calls. */
  private cutOff(end: LineEnd): void {
    this.socket.terminate();
    this.end(end);
  }

  private end(end: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.listener.closed(end);
  }
}
