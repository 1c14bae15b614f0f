import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { WebSocketServer } from 'ws';
import { concat, toFloat, toInt16 } from '../../src/audio/pcm.ts';
import { resample } from '../../src/audio/resample.ts';
import { makeProject, REPOSITORY, startCallback } from './cli.js';
import { listenAs } from './far-ends.js';
import { KNOWN_SPEECH, repeated } from './known-speech.js';
import { answerWith, playScript } from './socket-agent.js';

export { BARGE_IN, LINE, liveProject } from './projects.js';

export function healthy(socket, options) {
  return answerWith(socket, { greeting: KNOWN_SPEECH, replies: [repeated(2)], pacing: 'burst', ...options });
}

/** A WebSocket server on loopback that is closed when the test ends. Returns its URL. */
export async function serve({ onTestFinished }, onCall = (socket) => healthy(socket), options = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, ...options });
  await once(server, 'listening');
  server.on('connection', (socket, request) => {
    socket.on('error', () => {});
    onCall(socket, request);
  });
  onTestFinished(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  return `ws://127.0.0.1:${server.address().port}`;
}

/** A healthy agent in any socket protocol, closed when the test ends. Returns its URL. */
export async function serveAs({ onTestFinished }, transport, onCall = healthyCall, options = {}) {
  const { url, close } = await listenAs(transport, onCall, options);
  onTestFinished(close);
  return url;
}

export function healthyCall(call, options) {
  const speech = toInt16(resample(toFloat(KNOWN_SPEECH), 16_000, call.rateHz));
  return playScript(call, {
    greeting: speech,
    replies: [concat([speech, speech])],
    pacing: 'burst',
    ...options,
  });
}

/** Every file under a folder, as one string. */
export function allText(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('\n');
}

/** Whether a process, or with a negative number a process group, is still running a moment from now. */
export async function survives(pid) {
  for (let tries = 0; tries < 100; tries++) {
    try {
      process.kill(pid, 0);
    } catch {
      return false;
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return true;
}

/** Runs a command that makes a run, and sees that it leaves no process behind. */
export async function run(args, cwd = REPOSITORY, env = {}) {
  const out = makeProject();
  const started = startCallback([...args, '--out', out], { cwd, env });
  const finished = await started.finished;
  expect(await survives(-started.child.pid)).toBe(false);
  return { ...finished, out };
}

/** Resolves to the host and port of the reference agent. */
export async function serveAgent({ onTestFinished }, flags = [], env = {}) {
  const agent = startCallback(['agent', 'serve', '--port', '0', ...flags], { cwd: REPOSITORY, env });
  onTestFinished(async () => {
    agent.child.kill();
    await agent.finished;
  });
  return (await agent.printed(/ws:\/\/(127\.0\.0\.1:\d+)/))[1];
}
