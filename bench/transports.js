import { callback } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { joinRooms, LIVEKIT_NEEDS, startLiveKit } from '../test/support/livekit.js';
import { playScript } from '../test/support/socket-agent.js';
import { agentFor, blameRow, errorRows, makeCases, projectFor, ROOM_LINE, runCases } from './known-delays.js';

const SOCKET_LINES = {
  'twilio-stream': [{ pacing: 'paced', chunkMs: 40 }, { pacing: 'burst' }, { pacing: 'stream' }].map(
    (line) => ({ ...line, rateHz: 8000 }),
  ),
  pipecat: [
    { pacing: 'paced', chunkMs: 40, rateHz: 24_000 },
    { pacing: 'burst', rateHz: 16_000 },
    { pacing: 'stream', chunkMs: 40, rateHz: 48_000 },
  ],
};

async function overSocket(transport, seed) {
  const cases = await makeCases(SOCKET_LINES[transport], seed);
  const { url, close } = await listenAs(transport, (call) => playScript(call, agentFor(cases, call.callId)));
  const called = await runCases(cases, ['--concurrency', '9'], {
    cwd: projectFor(cases, { transport, url }),
  });
  close();
  return [...errorRows(called, transport, 15), blameRow(called, transport)];
}

async function overLiveKit(seed) {
  if (LIVEKIT_NEEDS) throw new Error(`The LiveKit benchmark needs ${LIVEKIT_NEEDS}.`);
  const cases = await makeCases([ROOM_LINE, ROOM_LINE], seed);
  const server = await startLiveKit();
  const options = { cwd: projectFor(cases, { transport: 'livekit' }), env: server.env };
  const { output } = await callback(['calibrate'], options);
  console.error(output);
  const { close } = await joinRooms(server, (call) => playScript(call, agentFor(cases, call.callId)));
  // The agent's own delays go up to the strict limits, and the transport's come on top.
  const called = await runCases(cases, ['--profile', 'typical'], options);
  close();
  await server.stop();
  return [
    ...errorRows(called, 'livekit, after its calibrated delay', 30, { afterDelay: true }),
    blameRow(called, 'livekit'),
  ];
}

export default async function transports({ seed, only }) {
  const rows = [];
  for (const transport of only ? [only] : [...Object.keys(SOCKET_LINES), 'livekit']) {
    rows.push(...(transport === 'livekit' ? await overLiveKit(seed) : await overSocket(transport, seed)));
  }
  return rows;
}
