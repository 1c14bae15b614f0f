import type { IncomingHttpHeaders } from 'node:http';
import type { WebSocket } from 'ws';
import { asText } from '../../src/transports/wire.ts';
import type { Restaurant } from './restaurant.ts';
import type { Session } from './session.ts';
import { formatOf, rawPcm, type SocketFormat } from './socket-formats.ts';

/** Twilio and Pipecat callers speak at once. One that waits to be greeted is on raw PCM. */
const FIRST_MESSAGE_WAIT_MS = 1000;

/** Answers a socket in the protocol that its caller speaks. */
export function answerSocket(restaurant: Restaurant, socket: WebSocket, headers: IncomingHttpHeaders): void {
  let format: SocketFormat | undefined;
  let session: Session | undefined;
  const start = (chosen: SocketFormat): Session => {
    if (chosen.opening) socket.send(chosen.opening());
    return restaurant.answer({
      callId: asText(headers['x-callback-call-id']),
      runId: asText(headers['x-callback-run-id']),
      sendAudio: (frame) => socket.send(chosen.audio(frame)),
      sendClear: () => socket.send(chosen.clear()),
      sendTranscript: (speaker, text) => chosen.transcript && socket.send(chosen.transcript(speaker, text)),
      fail: () => socket.close(1011, 'speech failed'),
    });
  };
  const waiting = setTimeout(() => {
    format = rawPcm();
    session = start(format);
  }, FIRST_MESSAGE_WAIT_MS);

  socket.on('message', (data, isBinary) => {
    clearTimeout(waiting);
    format ??= formatOf(data as Buffer, isBinary);
    const incoming = format.decode(data as Buffer, isBinary);
    if (format.isStarted) session ??= start(format);
    if (incoming.kind === 'audio') session?.hear(incoming.samples);
    if (incoming.kind === 'hangup') socket.close(1000);
  });
  socket.on('error', (error) => restaurant.log(`Line error: ${error.message}`));
  socket.on('close', () => {
    clearTimeout(waiting);
    session?.close();
  });
}
