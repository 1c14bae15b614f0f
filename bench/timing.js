import { listenAs } from '../test/support/far-ends.js';
import { answerWith } from '../test/support/socket-agent.js';
import { agentFor, blameRow, errorRows, makeCases, projectFor, runCases } from './known-delays.js';

const CLEAN_LINES = [
  { pacing: 'paced' },
  { pacing: 'burst' },
  { pacing: 'stream' },
  { pacing: 'paced', chunkMs: 100, messageBytes: 777, rateHz: 24_000 },
  { pacing: 'burst', rateHz: 48_000 },
  { pacing: 'paced', chunkMs: 40, rateHz: 8000 },
];
/** Each is called twice, since these errors have a long tail and their p95 needs more values. */
const AMBIENT_LINES = ['office', 'cafe', 'street', 'car'].map((bed) => ({ pacing: 'stream', bed }));

export default async function timing({ seed }) {
  const cases = await makeCases([...CLEAN_LINES, ...AMBIENT_LINES, ...AMBIENT_LINES], seed);
  const { url, close } = await listenAs('websocket', ({ socket, callId }) =>
    answerWith(socket, agentFor(cases, callId)),
  );
  const called = await runCases(cases, ['--concurrency', '10'], { cwd: projectFor(cases, { url }) });
  close();
  const [clean, ambient] = [false, true].map((wanted) =>
    called.filter(({ hasAmbience }) => hasAmbience === wanted),
  );
  return [
    ...errorRows(clean, 'clean line', 10),
    ...errorRows(ambient, 'with ambience', 25),
    blameRow(called, 'websocket'),
  ];
}
