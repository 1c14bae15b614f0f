import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { RealClock } from '../../src/call/real-clock.ts';
import { CallbackError, explain } from '../../src/core/errors.ts';
import { printable } from '../../src/core/text.ts';
import { SAMPLE_RATE_HZ } from '../../src/core/time.ts';
import { packagePath } from '../../src/package.ts';
import { PcmWire } from '../../src/transports/pcm-wire.ts';
import { Bookings } from './bookings.ts';
import type { Bug } from './bugs.ts';
import { Session } from './session.ts';
import type { Speech } from './speech.ts';

const REMEMBERED_CALLS = 5000;
const MAX_MESSAGE_BYTES = 2 ** 20;
const PAGES = new Map([
  ['/', { file: 'index.html', type: 'text/html' }],
  ['/talk.js', { file: 'talk.js', type: 'text/javascript' }],
  ['/microphone.js', { file: 'microphone.js', type: 'text/javascript' }],
]);

export interface AgentOptions {
  host: string;
  port: number;
  bugs: ReadonlySet<Bug>;
  extraLatencyS: number;
  speech: Speech;
  log(line: string): void;
}

/** Another site's page must not be able to call an agent that runs on the user's machine. */
function isSameOrigin({ headers }: IncomingMessage): boolean {
  return headers.origin === undefined || headers.origin === `http://${headers.host}`;
}

/** The restaurant agent on one port: calls over WebSocket, `/verify`, and a page to talk to it from. */
export class RestaurantAgent {
  private readonly clock = new RealClock();
  private readonly calls = new Map<string, { runId: string; bookings: Bookings }>();
  private readonly http = createServer((request, response) => {
    this.respond(request, response).catch(() => response.writeHead(400).end());
  });
  private readonly sockets = new WebSocketServer({
    server: this.http,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }) => isSameOrigin(req),
  });
  private callCount = 0;

  constructor(private readonly options: AgentOptions) {
    this.sockets.on('connection', (socket, request) => this.answer(socket, request));
  }

  /** Resolves to the port. */
  async listen(): Promise<number> {
    const { host, port } = this.options;
    this.http.listen(port, host);
    try {
      await once(this.sockets, 'listening');
    } catch (error) {
      throw new CallbackError(
        `The agent cannot listen: ${explain(error)}.`,
        'Choose another --port or --host.',
      );
    }
    return (this.http.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    for (const socket of this.sockets.clients) socket.terminate();
    this.http.closeAllConnections();
    await new Promise((resolve) => this.http.close(resolve));
  }

  private answer(socket: WebSocket, { headers }: IncomingMessage): void {
    const callId = String(headers['x-callback-call-id'] ?? `call-${++this.callCount}`);
    const bookings = new Bookings();
    this.calls.delete(callId);
    this.calls.set(callId, { runId: String(headers['x-callback-run-id'] ?? ''), bookings });
    if (this.calls.size > REMEMBERED_CALLS) this.calls.delete(this.calls.keys().next().value!);

    const wire = new PcmWire(SAMPLE_RATE_HZ);
    const log = (text: string): void => this.options.log(printable(`${callId} ${text}`));
    const session = new Session({
      ...this.options,
      clock: this.clock,
      bookings,
      line: {
        sendAudio: (frame) => socket.send(wire.encode(frame)),
        sendClear: () => socket.send(JSON.stringify({ type: 'clear' })),
      },
      log: (speaker, text) => {
        log(`${speaker}: ${text}`);
        socket.send(JSON.stringify({ type: 'transcript', speaker, text }));
      },
      onError: (error) => {
        log(`failed: ${explain(error)}`);
        socket.close(1011, 'speech failed');
      },
    });
    socket.on('message', (data, isBinary) => {
      const incoming = wire.decode(data as Buffer, isBinary);
      if (incoming.kind === 'audio') session.hear(incoming.samples);
      if (incoming.kind === 'hangup') socket.close(1000);
    });
    socket.on('error', (error) => log(`line error: ${error.message}`));
    socket.on('close', () => session.close());
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://agent');
    const json = (status: number, body: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const page = PAGES.get(pathname);
    if (page) {
      const body = await readFile(packagePath('agents', 'restaurant', 'talk', page.file));
      response.writeHead(200, { 'content-type': `${page.type}; charset=utf-8` }).end(body);
    } else if (pathname === '/verify') {
      const call = this.calls.get(searchParams.get('call_id') ?? '');
      // Call ids repeat from run to run, and an old record must not pass a new call.
      const isCurrent = call && (searchParams.get('run_id') ?? call.runId) === call.runId;
      if (isCurrent) json(200, call.bookings);
      else json(404, { error: 'No such call. Give call_id, and optionally run_id.' });
    } else {
      json(404, { error: 'Not found.' });
    }
  }
}
