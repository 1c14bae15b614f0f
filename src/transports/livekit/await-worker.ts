import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallbackError, explain } from '../../core/errors.ts';
import { redactUrl } from '../../core/secrets.ts';
import type { Target } from '../../core/target.ts';
import type { LiveKitServer } from './server.ts';

const POLL_MS = 250;
/** Each room is offered to the workers once, so one that was made too early is replaced after this many polls. */
const POLLS_PER_ROOM = 6;

async function isTaken(server: LiveKitServer, room: string, signal: AbortSignal): Promise<boolean> {
  for (let poll = 0; poll < POLLS_PER_ROOM && !signal.aborted; poll++) {
    await sleep(POLL_MS);
    if (await server.hasAgent(room)) return true;
  }
  return false;
}

/**
 * A worker listens nowhere, so the only sign that it has started is that it takes a room. Nobody calls in these.
 * Resolves to the room that it took.
 */
export async function awaitWorker(
  server: LiveKitServer,
  target: Target,
  signal: AbortSignal,
): Promise<string> {
  const { label, url, launch, livekit } = target;
  const deadlineMs = performance.now() + launch!.readyTimeoutS * 1000;
  while (performance.now() < deadlineMs) {
    const room = `${livekit!.roomPrefix}-ready-${randomBytes(4).toString('hex')}`;
    await server.createRoom(room, { callback_call_id: 'ready' }, livekit!).catch((error) => {
      throw new CallbackError(`Cannot connect to ${redactUrl(url)}: ${explain(error)}`);
    });
    const isReady = await isTaken(server, room, signal);
    await server.removeRoom(room);
    signal.throwIfAborted();
    if (isReady) return room;
  }
  const named = livekit!.agentName === undefined ? 'with no agent name' : `named "${livekit!.agentName}"`;
  throw new CallbackError(
    `The agent "${label}" did not take a LiveKit room within ${launch!.readyTimeoutS} s.`,
    `Check that its command starts a worker ${named}, or raise ready_timeout_s.`,
  );
}
