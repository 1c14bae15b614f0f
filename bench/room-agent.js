// One case's agent for bench/rooms.js. It says when it is ready, and reports what it did when asked.
import { once } from 'node:events';
import { joinRooms, serverAt } from '../test/support/livekit.js';
import { playScript } from '../test/support/socket-agent.js';
import { agentFor } from './known-delays.js';

const [{ known, url }] = await once(process, 'message');
const stays = [];
const answer = (call) => {
  const stay = { fromMs: Date.now() };
  stays.push(stay);
  call.once('end', () => Object.assign(stay, { toMs: Date.now() }));
  playScript(call, agentFor([known], call.callId));
};
await joinRooms(serverAt(url), answer, { prefix: `callback-${known.id}` });
process.on('message', () => process.send({ truths: known.truths, stays }));
process.send('ready');
