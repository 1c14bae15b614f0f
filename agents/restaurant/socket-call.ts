import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';
import { explain } from '../../src/core/errors.ts';
import { asText } from '../../src/transports/wire.ts';
import { type Bug, bugsNamed } from './bugs.ts';
import type { Restaurant } from './restaurant.ts';
import type { Session } from './session.ts';
import { formatOf, rawPcm, type SocketFormat } from './socket-formats.ts';

/** Twilio and Pipecat callers speak at once. One that waits to be greeted is on raw PCM. */
const FIRST_MESSAGE_WAIT_MS = 1000;

/** Answers a socket in the protocol that its caller speaks. */
export function answerSocket(
  restaurant: Restaurant,
  socket: WebSocket,
  { headers, url = '' }: IncomingMessage,
): void {
  socket.on('error', (error) => restaurant.log(`Line error: ${error.message}`));
  let bugs: Bug[];
  try {
    bugs = bugsNamed(new URLSearchParams(url.split('?')[1]).getAll('bug'));
  } catch (error) {
    restaurant.log(explain(error));
    socket.close(1008, 'There is no such bug');
    return;
  }
  let format: SocketFormat | undefined;
  let session: Session | undefined;
  const start = (chosen: SocketFormat): Session => {
    if (chosen.opening) socket.send(chosen.opening());
    return restaurant.answer({
      callId: asText(headers['x-callback-call-id']),
      runId: asText(headers['x-callback-run-id']),
      bugs,
      hangUp: () => socket.close(1000),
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
    else session?.hearKeys(format.keysIn(data as Buffer) ?? '');
    if (incoming.kind === 'hangup') socket.close(1000);
  });
  socket.on('close', () => {
    clearTimeout(waiting);
    session?.close();
  });
}
