// The agent's end of each socket protocol, written from the protocols and sharing no code with Callback.
// Each hands its calls over as an emitter of 'audio', 'key' and 'end', with audio(), clear(), hangUp() and drop().
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import wavefile from 'wavefile';
import { WebSocketServer } from 'ws';

const bytesOf = (samples) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
export function samplesOf(bytes) {
  const aligned = bytes.byteOffset % 2 === 0 ? bytes : Uint8Array.from(bytes);
  return new Int16Array(aligned.buffer, aligned.byteOffset, aligned.length / 2);
}

function muLawTables() {
  const everySample = Int16Array.from({ length: 65_536 }, (_, i) => Math.max(-32_767, i - 32_768));
  const wav = new wavefile.WaveFile();
  wav.fromScratch(1, 8000, '16', everySample);
  wav.toMuLaw();
  const byteOf = Uint8Array.from(wav.data.samples);
  wav.fromMuLaw();
  const sampleOf = new Int16Array(256);
  for (const [i, sample] of wav.getSamples(true, Int16Array).entries()) sampleOf[byteOf[i]] = sample;
  return { byteOf, sampleOf };
}

export const MU_LAW = muLawTables();

function varint(value) {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** Protobuf from `{field number: a number, text or bytes}`. */
export function protobuf(fields) {
  const parts = Object.entries(fields).flatMap(([number, value]) => {
    if (typeof value === 'number') return Buffer.from([number * 8, ...varint(value)]);
    const bytes = Buffer.from(value);
    return [Buffer.from([number * 8 + 2, ...varint(bytes.length)]), bytes];
  });
  return Buffer.concat(parts);
}

export function readProtobuf(bytes) {
  const fields = {};
  let at = 0;
  const readVarint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * readVarint());
  while (at < bytes.length) {
    const [tag, value] = [readVarint(), readVarint()];
    fields[tag >> 3] = tag % 8 === 0 ? value : bytes.subarray(at, at + value);
    if (tag % 8 !== 0) at += value;
  }
  return fields;
}

export const rtvi = (type, data) =>
  protobuf({ 4: protobuf({ 1: JSON.stringify({ label: 'rtvi-ai', type, data }) }) });

const PROTOCOLS = {
  websocket(socket, call, answer) {
    call.audio = (samples) => socket.send(bytesOf(samples));
    call.clear = () => socket.send('{"type":"clear"}');
    answer();
    return (data, isBinary) => {
      if (isBinary) return call.listenerCount('audio') > 0 && call.emit('audio', samplesOf(data));
      if (JSON.parse(data).type === 'dtmf') call.emit('key', JSON.parse(data).digits);
    };
  },

  'twilio-stream'(socket, call, answer) {
    const send = (event, body) =>
      socket.send(JSON.stringify({ event, streamSid: call.start.streamSid, [event]: body }));
    const payloadOf = (samples) =>
      Buffer.from(Array.from(samples, (sample) => MU_LAW.byteOf[sample + 32_768]));
    call.rateHz = 8000;
    call.audio = (samples) => send('media', { payload: payloadOf(samples).toString('base64') });
    call.clear = () => send('clear');
    call.mark = (name) => send('mark', { name });
    return (data) => {
      const message = JSON.parse(data);
      call.messages.push(message);
      if (message.event === 'start') {
        call.start = message.start;
        answer();
      }
      if (message.event === 'dtmf') call.emit('key', message.dtmf.digit);
      if (message.event !== 'media') return;
      call.emit(
        'audio',
        Int16Array.from(Buffer.from(message.media.payload, 'base64'), (byte) => MU_LAW.sampleOf[byte]),
      );
    };
  },

  pipecat(socket, call, answer) {
    call.audio = (samples) =>
      socket.send(protobuf({ 2: protobuf({ 3: bytesOf(samples), 4: call.rateHz, 5: 1 }) }));
    call.clear = () => socket.send(protobuf({ 5: protobuf({ 1: 7, 2: 'InterruptionFrame#0' }) }));
    return (data) => {
      const { 2: audio, 4: message } = readProtobuf(data);
      if (audio) return call.emit('audio', samplesOf(readProtobuf(audio)[3]));
      const { type, data: body } = JSON.parse(readProtobuf(message)[1]);
      if (type === 'client-ready') answer();
      if (type === 'dtmf') call.emit('key', body.buttons.join(''));
    };
  },
};

export const SOCKET_TRANSPORTS = Object.keys(PROTOCOLS);

/** A server on loopback. Like a real agent, it drops a caller whose messages it cannot read. */
export async function listenAs(
  transport,
  onCall,
  { onRequest = (_, response) => response.writeHead(404).end() } = {},
) {
  const http = createServer(onRequest).listen(0, '127.0.0.1');
  const sockets = new WebSocketServer({ server: http });
  await once(http, 'listening');
  sockets.on('connection', (socket, request) => {
    const call = Object.assign(new EventEmitter(), {
      ...{ socket, request, rateHz: 16_000, messages: [] },
      ...{ callId: request.headers['x-callback-call-id'], runId: request.headers['x-callback-run-id'] },
      hangUp: () => socket.close(1000),
      drop: () => socket.terminate(),
    });
    const read = PROTOCOLS[transport](socket, call, () => onCall(call));
    socket.on('message', (data, isBinary) => {
      try {
        read(data, isBinary);
      } catch {
        socket.close(1011);
      }
    });
    socket.on('error', () => {}).on('close', () => call.emit('end'));
  });
  const close = () => {
    for (const socket of sockets.clients) socket.terminate();
    http.closeAllConnections();
    http.close();
  };
  return { url: `ws://127.0.0.1:${http.address().port}`, close };
}
