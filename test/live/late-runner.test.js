import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { readResults, startCallback } from '../support/cli.js';
import { healthy, LINE, liveProject, serve } from '../support/live.js';

async function freezeWhileOpen(child, socket) {
  while (socket.readyState === socket.OPEN) {
    child.kill('SIGSTOP');
    await sleep(100);
    child.kill('SIGCONT');
    await sleep(400);
  }
}

it('places a call that it spoiled once more, and does not count what the first one saved', async (test) => {
  const savedRunIds = [];
  const backEnd = createServer((request, response) => {
    const runId = new URL(request.url, 'http://agent').searchParams.get('run_id');
    response.end(JSON.stringify({ bookings: savedRunIds.filter((id) => id === runId).length }));
  });
  await once(backEnd.listen(0, '127.0.0.1'), 'listening');
  test.onTestFinished(() => backEnd.close().closeAllConnections());

  const agent = await serve(test, (socket, { headers }) => {
    const isFirst = savedRunIds.push(headers['x-callback-run-id']) === 1;
    healthy(socket, isFirst ? { hangUpAtTurn: 1 } : {});
    if (isFirst) freezeWhileOpen(running.child, socket);
  });
  const state = { webhook: `http://127.0.0.1:${backEnd.address().port}/`, match: { bookings: 1 } };
  const scenario = {
    caller: { script: [LINE] },
    expect: { state, thresholds: { response_latency_p95_s: 5 } },
  };
  const cwd = liveProject({ 'scenarios/one.yaml': scenario });
  const running = startCallback(['run', '--agent', agent, '--trials', '1', '--out', 'out'], { cwd });

  const { code, output } = await running.finished;
  expect([code, savedRunIds.length], output).toEqual([0, 2]);
  expect(readResults(cwd, 'out').notices.join(' ')).toMatch(/Placed again.*one--t1/);
});
