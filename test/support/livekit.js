import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AccessToken, RoomServiceClient } from 'livekit-server-sdk';
import { freePort } from '../../dist/src/runner/agent-process.js';
import { makeProject, start } from './cli.js';
import { peerPath } from './peer-paths.js';

const [API_KEY, API_SECRET] = ['APItestKey7Qx', 'test-only-4c1d9b7e2a6f8035c1d9b7e2a6f80'];
const POLL_MS = 100;

const isSealed =
  'sealed0' in networkInterfaces() && readFileSync('/proc/net/route', 'utf8').trim().split('\n').length === 1;
const SERVER = peerPath('livekit', 'livekit-server');

/** What is missing before LiveKit may run here, if anything. */
export const LIVEKIT_NEEDS = [
  !existsSync(SERVER) && 'livekit-server, from .ci/install-livekit',
  !isSealed && 'a network with no route out, from scripts/sealed',
].find(Boolean);

/** A real server on loopback. `env` holds what Callback and agents need to reach it. */
export async function startLiveKit() {
  const [port, mediaPort] = [await freePort(), await freePort()];
  const rtc = {
    ...{ node_ip: '127.0.0.1', use_external_ip: false, stun_servers: ['127.0.0.1:3478'], tcp_port: 0 },
    ...{ udp_port: mediaPort, enable_loopback_candidate: true, ips: { includes: ['127.0.0.1/32'] } },
  };
  const config = { port, bind_addresses: ['127.0.0.1'], rtc, keys: { [API_KEY]: API_SECRET } };
  const { child, finished, printed } = start(SERVER, [
    '--config',
    join(makeProject({ 'livekit.yaml': config }), 'livekit.yaml'),
  ]);
  // A port that was free a moment ago may have gone to another test.
  const [, portWasTaken] = await printed(/starting LiveKit server|(address already in use)/);
  if (portWasTaken) return startLiveKit();
  const url = `ws://127.0.0.1:${port}`;
  const rooms = new RoomServiceClient(url, API_KEY, API_SECRET);
  const stop = () => {
    child.kill('SIGKILL');
    return finished;
  };
  return {
    url,
    rooms,
    child,
    stop,
    env: { LIVEKIT_URL: url, LIVEKIT_API_KEY: API_KEY, LIVEKIT_API_SECRET: API_SECRET },
  };
}

let library;

async function loadLibrary() {
  // Otherwise it prints a line for each step.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  const rtc = await import('@livekit/rtc-node');
  (await import('../../dist/src/transports/livekit/quiet-library.js')).stopNativeLogs();
  process.env.NODE_ENV = NODE_ENV ?? '';
  return rtc;
}

export function loadedLibrary() {
  library ??= loadLibrary();
  return library;
}

export async function answerRoom(server, { name, metadata }, onCall, publishes = true) {
  const rtc = await loadedLibrary();
  const room = new rtc.Room();
  const { callback_call_id: callId, callback_run_id: runId } = JSON.parse(metadata);
  const call = Object.assign(new EventEmitter(), { room, callId, runId, rateHz: 16_000 });
  call.publish = async (source) => {
    const audio = new rtc.AudioSource(16_000, 1, 0);
    const track = rtc.LocalAudioTrack.createAudioTrack('agent', audio);
    await room.localParticipant.publishTrack(track, new rtc.TrackPublishOptions({ source, dtx: false }));
    let sending = Promise.resolve();
    return (samples) => {
      for (let at = 0; at < samples.length; at += 160) {
        const frame = new rtc.AudioFrame(samples.slice(at, at + 160), 16_000, 1, 160);
        sending = sending.then(() => audio.captureFrame(frame));
      }
    };
  };
  call.hangUp = () => room.disconnect();
  call.drop = () => server.stop();
  room.on('dtmfReceived', (_, digit) => call.emit('key', digit));
  room.on('participantDisconnected', () => call.emit('end')).on('disconnected', () => call.emit('end'));
  call.once('end', () => room.disconnect());
  room.on('trackSubscribed', async (track, { source }) => {
    // As LiveKit Agents does, it hears only a microphone.
    if (source !== rtc.TrackSource.SOURCE_MICROPHONE) return;
    for await (const { data } of new rtc.AudioStream(track, { sampleRate: 16_000 })) call.emit('audio', data);
  });
  const token = new AccessToken(API_KEY, API_SECRET, { identity: 'agent' });
  token.addGrant({ roomJoin: true, room: name, canUpdateOwnMetadata: true });
  await room.connect(server.url, await token.toJwt(), { autoSubscribe: true });
  if (publishes) call.audio = await call.publish(rtc.TrackSource.SOURCE_MICROPHONE);
  onCall(call);
}

/** Tells of each new room, until the function that it returns is called. */
export function watchRooms(server, onRoom, pollMs = POLL_MS) {
  const seen = new Set();
  let isOpen = true;
  const watch = async () => {
    for (; isOpen; await sleep(pollMs)) {
      for (const room of await server.rooms.listRooms().catch(() => [])) {
        if (!seen.has(room.name)) onRoom(room);
        seen.add(room.name);
      }
    }
  };
  void watch();
  return () => {
    isOpen = false;
  };
}

/** An agent on the bare library that joins every room with `prefix`. Its calls are like those of `listenAs`. */
export async function joinRooms(server, onCall, { prefix = 'callback', publishes = true } = {}) {
  await loadedLibrary();
  const close = watchRooms(server, (room) => {
    // A caller may hang up before it is answered.
    if (room.name.startsWith(`${prefix}-`)) answerRoom(server, room, onCall, publishes).catch(() => {});
  });
  return { url: server.url, close };
}
