import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import type { Target } from '../core/target.ts';
import { openTransport } from './index.ts';
import type { DialOptions, Transport } from './transport.ts';

/** In each socket protocol, a caller's audio message is also one that an agent could send. */
async function socketLoopback(target: Target, options: DialOptions): Promise<Transport> {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  server.on('connection', (socket) => {
    socket
      .on('message', (data, binary) => socket.send(data, { binary }))
      .on('error', () => socket.terminate());
  });
  const { label, transport, sampleRateHz } = target;
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { dial } = await openTransport({ label, transport, sampleRateHz, url, headers: {} }, options);
  return { dial, close: () => new Promise((resolve) => server.close(() => resolve())) };
}

/** A target's transport with an echo at the far end, in place of its agent, which is never called. */
export async function openLoopback(target: Target, options: DialOptions): Promise<Transport> {
  if (target.transport !== 'livekit') return socketLoopback(target, options);
  return (await import('./livekit/loopback.ts')).liveKitLoopback(target, options);
}
