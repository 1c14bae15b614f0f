// 30 LiveKit calls at once, through a real server. The agent is in processes of its own, as a real one is.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { quantile } from '../dist/src/core/quantile.js';
import { callback } from '../test/support/cli.js';
import { LIVEKIT_NEEDS, startLiveKit, watchRooms } from '../test/support/livekit.js';
import {
  blameRow,
  callsOf,
  errorRows,
  makeCases,
  projectFor,
  ROOM_LINE,
  renderLines,
} from './known-delays.js';

const SCENARIOS = 6;
const POLL_MS = 500;

export default async function rooms({ seed, trials = 5 }) {
  if (LIVEKIT_NEEDS) throw new Error(`The LiveKit benchmark needs ${LIVEKIT_NEEDS}.`);
  const callCount = SCENARIOS * trials;
  const cases = (await makeCases([ROOM_LINE], seed)).slice(0, SCENARIOS);
  await renderLines(projectFor(cases, { url: 'ws://127.0.0.1' }));
  const server = await startLiveKit();
  const cwd = projectFor(cases, { transport: 'livekit', concurrency: callCount });
  await callback(['calibrate', '--transport', 'livekit'], { cwd, env: server.env });
  const agents = cases.map((known) => {
    const agent = fork(new URL('room-agent.js', import.meta.url), { serialization: 'advanced' });
    agent.send({ known, url: server.url });
    return agent;
  });
  await Promise.all(agents.map((agent) => once(agent, 'message')));
  const handOver = ({ name, metadata }) => {
    const index = cases.findIndex(({ id }) => JSON.parse(metadata).callback_call_id.startsWith(`${id}--`));
    agents[index]?.send({ room: { name, metadata } });
  };
  const stopWatching = watchRooms(server, handOver, POLL_MS);
  // The agent's own delays go up to the strict limits, and the transport's come on top.
  await callback(['run', '--trials', String(trials), '--profile', 'typical', '--out', 'out'], {
    cwd,
    env: server.env,
  });
  stopWatching();
  const stays = [];
  for (const [i, agent] of agents.entries()) {
    agent.send({});
    const [report] = await once(agent, 'message');
    cases[i].truths = report.truths;
    stays.push(...report.stays);
    agent.kill('SIGKILL');
  }
  await server.stop();

  const called = callsOf(cases, cwd);
  const upAt = ({ fromMs: atMs }) => stays.filter(({ fromMs, toMs }) => fromMs <= atMs && atMs < toMs).length;
  const lateMs = quantile(
    called.map(({ call }) => call.harness.frame_late_p99_ms),
    0.5,
  );
  const title = `${callCount} LiveKit calls at once`;
  return [
    {
      name: `${title}: calls short of that`,
      value: callCount - Math.max(...stays.map(upAt)),
      atMost: 0,
      detail: `frames ${lateMs.toFixed(0)} ms late at p99 in the median call`,
    },
    ...errorRows(called, title, 50, { afterDelay: true }),
    blameRow(called, title),
  ];
}
