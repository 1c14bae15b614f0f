import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { CallbackError, explain } from '../../src/core/errors.ts';
import { packagePath } from '../../src/package.ts';
import { MediaCodec } from '../../src/transports/twilio/media.ts';
import type { Restaurant } from './restaurant.ts';
import { answerSocket } from './socket-call.ts';

const MAX_MESSAGE_BYTES = 2 ** 20;
const PAGES = new Map([
  ['/', { file: 'index.html', type: 'text/html' }],
  ['/talk.js', { file: 'talk.js', type: 'text/javascript' }],
  ['/microphone.js', { file: 'microphone.js', type: 'text/javascript' }],
]);
/** Twilio reads a relative URL as one on the webhook's own host. */
const TWIML =
  '<?xml version="1.0" encoding="UTF-8"?><Response><Connect><Stream url="/stream"/></Connect></Response>';

/** Another site's page must not be able to call an agent that runs on the user's machine. */
function isSameOrigin({ headers }: IncomingMessage): boolean {
  return headers.origin === undefined || headers.origin === `http://${headers.host}`;
}

/** The restaurant on one port: calls over a socket, a Twilio webhook, `/verify`, and a page to talk from. */
export class RestaurantServer {
  private readonly http = createServer((request, response) => {
    this.respond(request, response).catch(() => response.writeHead(400).end());
  });
  private readonly sockets = new WebSocketServer({
    server: this.http,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }) => isSameOrigin(req),
  });

  constructor(private readonly restaurant: Restaurant) {
    // Loads the resampler now, while no call is waiting for a frame.
    new MediaCodec();
    this.sockets.on('connection', (socket, request) => answerSocket(restaurant, socket, request));
  }

  /** Resolves to the port. */
  async listen(host: string, port: number): Promise<number> {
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

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://agent');
    const json = (status: number, body: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const page = PAGES.get(pathname);
    if (pathname === '/voice' || (pathname === '/' && request.method === 'POST')) {
      response.writeHead(200, { 'content-type': 'text/xml' }).end(TWIML);
    } else if (page) {
      const body = await readFile(packagePath('agents', 'restaurant', 'talk', page.file));
      response.writeHead(200, { 'content-type': `${page.type}; charset=utf-8` }).end(body);
    } else if (pathname === '/verify') {
      const bookings = this.restaurant.bookingsOf(
        searchParams.get('call_id') ?? '',
        searchParams.get('run_id'),
      );
      if (bookings) json(200, bookings);
      else json(404, { error: 'No such call. Give call_id, and optionally run_id.' });
    } else {
      json(404, { error: 'Not found.' });
    }
  }
}
