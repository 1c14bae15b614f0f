// 200 live calls at once, each with three replies and three barge-ins. This process is the agent.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { quantile } from '../dist/src/core/quantile.js';
import { listenAs } from '../test/support/far-ends.js';
import { answerWith } from '../test/support/socket-agent.js';
import {
  agentFor,
  blameRow,
  callsOf,
  errorRows,
  makeCases,
  mostAtOnce,
  projectFor,
  renderLines,
} from './known-delays.js';
import { watched } from './watch.js';

const CALLS = 200;
const LINES = [
  { pacing: 'paced' },
  { pacing: 'burst' },
  { pacing: 'stream' },
  { pacing: 'paced', chunkMs: 40 },
];
const SCENARIOS = 20;

export default async function crowd({ seed }) {
  const cases = (await makeCases(LINES, seed)).slice(-SCENARIOS);
  const atOnce = mostAtOnce();
  const { url, close } = await listenAs('websocket', (call) => {
    atOnce.count(call);
    answerWith(call.socket, agentFor(cases, call.callId));
  });
  const cwd = projectFor(cases, { url, concurrency: CALLS });
  await renderLines(cwd);
  const agentDelay = monitorEventLoopDelay({ resolution: 1 });
  agentDelay.enable();
  const run = await watched(['run', '--trials', String(CALLS / SCENARIOS), '--out', 'out'], { cwd });
  close();
  const called = callsOf(cases, cwd);
  const lateMs = called.map(({ call }) => call.harness.frame_late_p99_ms);
  const longestS = Math.max(...called.map(({ call }) => call.duration_s));
  const title = `${CALLS} calls at once`;
  return [
    { name: `${title}: calls short of that`, value: CALLS - atOnce.most, atMost: 0 },
    {
      name: `${title}: frames late at p99, worst call (ms)`,
      value: Math.max(...lateMs),
      atMost: 5,
      detail: `median call ${quantile(lateMs, 0.5).toFixed(1)}; the agent's longest stall ${(agentDelay.max / 1e6).toFixed(0)}`,
    },
    ...errorRows(called, title, 15),
    blameRow(called, title),
    {
      name: `${title}: time past the longest call (s)`,
      value: run.elapsedS - longestS,
      atMost: 25,
      detail: `${run.elapsedS.toFixed(0)} s in all`,
    },
    { name: `${title}: memory (MB)`, value: run.peakMegabytes, atMost: 2000 },
  ];
}
