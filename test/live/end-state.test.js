import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it } from 'vitest';
import { freePort } from '../../src/runner/agent-process.ts';
import { awaitEndState } from '../../src/runner/end-state.ts';
import { makeProject } from '../support/cli.js';
import { spokenRecord } from '../support/spoken.js';

const BOOKED = [{ field: 'status', equals: 'booked' }];

async function backEnd({ onTestFinished }, answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const [status, body, headers] = answer(requests.length, request) ?? [];
    if (status)
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { port: server.address().port, requests };
}

async function ask(source, { port = 9, match = BOOKED, facts = [], timeout_s = 30, env = process.env } = {}) {
  const record = await spokenRecord(['See you at 7:30.'], { facts, state: { match, timeout_s } });
  const target = { url: `ws://127.0.0.1:${port}/call?key=1`, headers: {} };
  const asking = { plan: record.plan, runId: 'run-2', target, env, signal: new AbortController().signal };
  return awaitEndState(
    record,
    'command' in source ? { cwd: makeProject(), ...source } : { headers: {}, ...source },
    asking,
  );
}

describe.concurrent('the end state', () => {
  it("is asked for on the agent's own host, with the call's ids, until it matches", async (test) => {
    const answers = [
      [404, {}],
      [200, { status: 'pending' }],
      [200, { status: 'booked' }],
    ];
    const { port, requests } = await backEnd(test, (count) => answers[count - 1]);
    expect(await ask({ webhook: '/verify' }, { port })).toEqual({ format: 1, value: { status: 'booked' } });
    expect(requests.map(({ url }) => url)).toEqual(
      Array(3).fill('/verify?call_id=test--t1&run_id=run-2&scenario_id=test&trial=1'),
    );
  });

  it('is asked for until it has what the agent said', async (test) => {
    const { port } = await backEnd(test, (count) => [200, { time: count < 3 ? '20:00' : '19:30' }]);
    const { value } = await ask(
      { webhook: '/verify' },
      { port, match: [], facts: [{ kind: 'time', state: 'time' }] },
    );
    expect(value).toEqual({ time: '19:30' });
  });

  it('is watched for the whole timeout when a second record could still come', async (test) => {
    const { port } = await backEnd(test, (count) => [200, { rows: count === 1 ? [1] : [1, 2] }]);
    const { value } = await ask(
      { webhook: '/verify' },
      { port, match: [{ field: 'rows', count: 1 }], timeout_s: 3 },
    );
    expect(value).toEqual({ rows: [1, 2] });
  });

  it.for([
    ['an error', [500, 'down'], /HTTP 500/],
    ['a page', [200, '<html>'], /not a JSON object: "<html>"/],
    [
      "another run's record",
      [200, { call_id: 'test--t1', run_id: 'run-1', status: 'booked' }],
      /about the run "run-1"/,
    ],
    ['no answer', undefined, /did not answer in time/],
    ['too much', [200, `"${'x'.repeat(2 ** 20)}"`], /over 1 MiB/],
    ['too deep', [200, `${'['.repeat(500)}${']'.repeat(500)}`], /nested over/],
  ])('is not known after %s', async ([, answer, problem], test) => {
    const { port } = await backEnd(test, () => answer);
    expect(await ask({ webhook: '/verify' }, { port, timeout_s: 0.1 })).toEqual({
      format: 1,
      problem: expect.stringMatching(problem),
    });
  });

  it('is not known when nothing listens', async () => {
    const { problem } = await ask({ webhook: '/verify' }, { port: await freePort(), timeout_s: 0.1 });
    expect(problem).toMatch(
      /^The state webhook http:\/\/127.0.0.1:\d+\/verify gave no end state: nothing is listening/,
    );
  });

  it('is compared unmasked where the scenario states a value, and not at all where that would show a secret', async (test) => {
    const { port } = await backEnd(test, () => [200, { phone: '2025550143' }]);
    const askFor = (condition) =>
      ask(
        { webhook: '/v?phone=2025550143' },
        { port, match: [{ field: 'phone', ...condition }], timeout_s: 0.1 },
      );
    expect((await askFor({ equals: '2025550143' })).value).toEqual({ phone: '2025550143' });
    expect((await askFor({ pattern: '^202' })).problem).toContain('looks like a secret');
  });

  it("keeps a database's password out of a command's error", async () => {
    const env = {
      ...process.env,
      DATABASE_URL: 'postgres://app:first-secret@db/x',
      PGPASSWORD: 'second-secret',
    };
    const { problem } = await ask(
      { command: 'echo "$DATABASE_URL $PGPASSWORD" >&2; exit 1' },
      { env, timeout_s: 0.1 },
    );
    expect(problem).toContain('postgres://app:REDACTED@db/x REDACTED');
  });

  it('keeps its secrets out of what is stored, and from a server that it is sent on to', async (test) => {
    const other = await backEnd(test, () => [
      200,
      { status: 'booked', echo: 'Bearer s3cret-value, hidden-in-query' },
    ]);
    const own = await backEnd(test, () => [307, '', { location: `http://127.0.0.1:${other.port}/` }]);
    const source = {
      webhook: '/verify?token=hidden-in-query',
      headers: { authorization: 'Bearer s3cret-value' },
    };
    expect((await ask(source, own)).value.echo).toBe('REDACTED, REDACTED');
    expect([own, other].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      'Bearer s3cret-value',
      undefined,
    ]);
  });

  it.for([
    [
      'printf \'{"status": "booked", "id": "%s"}\' "$CALLBACK_CALL_ID"',
      { value: { status: 'booked', id: 'test--t1' } },
    ],
    [
      'echo no table >&2; exit 3',
      { problem: expect.stringMatching(/command gave no end state: it exited with code 3: no table/) },
    ],
    ['sleep 20', { problem: expect.stringContaining('did not answer in time') }],
  ])('can come from the command %s', async ([command, state]) => {
    expect(await ask({ command }, { timeout_s: 0.1 })).toMatchObject(state);
  });
});
