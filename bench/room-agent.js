// One case's agent for bench/rooms.js. It says when it is ready, and reports what it did when asked.
import { once } from 'node:events';
import { answerRoom, loadedLibrary } from '../test/support/livekit.js';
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
await loadedLibrary();
process.on('message', ({ room }) => {
  if (room) answerRoom({ url }, room, answer).catch(() => {});
  else process.send({ truths: known.truths, stays });
});
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.send('ready');
