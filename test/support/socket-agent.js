import { samplesOf } from './far-ends.js';
import { ScriptedAgent } from './scripted-agent.js';

const realClock = {
  nowMs: () => performance.now(),
  at: (deadlineMs, task) => setTimeout(task, Math.max(0, deadlineMs - performance.now())),
};

/** Puts a scripted agent behind a WebSocket. `messageBytes` splits its audio at any byte, even inside a sample. */
export function answerWith(socket, { messageBytes = Number.POSITIVE_INFINITY, ...options }) {
  const line = {
    audio(samples) {
      const bytes = Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
      for (let at = 0; at < bytes.length; at += messageBytes)
        socket.send(bytes.subarray(at, at + messageBytes));
    },
    clear: () => socket.send('{"type":"clear"}'),
    hangUp: () => socket.close(1000),
  };
  const agent = new ScriptedAgent(realClock, line, options);
  socket.on('message', (data, isBinary) => isBinary && agent.hear(samplesOf(data)));
  socket.on('close', () => agent.close());
  return agent;
}

/** Puts a scripted agent behind a call from `listenAs` or `joinRooms`. */
export function playScript(call, options, Agent = ScriptedAgent) {
  call.rateHz = options.rateHz ?? call.rateHz;
  const agent = new Agent(realClock, call, { ...options, rateHz: call.rateHz });
  call.on('audio', (samples) => agent.hear(samples)).on('end', () => agent.close());
  return agent;
}
