import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { modelPaths } from '../../src/speech/models.ts';
import { BIN, callback, makeProject, readResults, start, startCallback } from '../support/cli.js';
import { healthy, LINE, liveProject, serve, survives } from '../support/live.js';
import { describeWith } from '../support/peers.js';

const SHORT_AND_LONG = {
  'scenarios/one.yaml': { caller: { script: [LINE] } },
  'scenarios/two.yaml': { trials: 2, caller: { script: Array(30).fill(LINE) } },
};

async function runAgainst(url, { files, env } = {}) {
  const cwd = liveProject(files);
  const run = startCallback(['run', '--agent', url, '--out', 'out'], { cwd, env });
  const { code, output } = await run.finished;
  expect(output).not.toMatch(/^\s+at .*:\d+/m);
  expect(await survives(-run.child.pid)).toBe(false);
  return { code, output, cwd, results: readResults(cwd, 'out') };
}

function expectNotRun({ code, output, results, cwd }, cause) {
  expect(output).toMatch(cause);
  expect(code).toBe(2);
  expect(results).toMatchObject({
    verdict: 'not_run',
    exit_code: 2,
    calls: [{ verdict: 'not_run', findings: [] }],
  });
  expect(readFileSync(join(cwd, 'out', 'junit.xml'), 'utf8')).toContain('<error');
}

async function plainServer({ onTestFinished }) {
  const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { server, url: `ws://127.0.0.1:${server.address().port}` };
}

describe.concurrent('a line that cannot be used is not_run', () => {
  it('when the socket never answers', async (test) => {
    expectNotRun(
      await runAgainst((await plainServer(test)).url),
      /did not finish the WebSocket handshake in 15 s/,
    );
  });

  it('when the connection is refused', async (test) => {
    const { server, url } = await plainServer(test);
    server.close();
    expectNotRun(await runAgainst(url), /nothing is listening there/);
  });

  it('when the handshake is refused', async (test) => {
    expectNotRun(
      await runAgainst(await serve(test, undefined, { verifyClient: () => false })),
      /HTTP 401.*headers_env/,
    );
  });

  const flood = (socket, message, count) => {
    for (let i = 0; i < count; i++) socket.send(message);
  };
  it.for([
    ['drops the connection', (socket) => socket.terminate(), /connection broke.*1006/],
    ['closes with an error', (socket) => socket.close(1011, 'out of memory'), /1011, "out of memory"/],
    ['sends text that is not JSON', (socket) => socket.send('\u001b[2J<html>'), /not JSON \(" \[2J<html>"\)/],
    ['sends random bytes', (socket) => socket.send(randomBytes(32_000)), /full-scale static/],
    [
      'breaks the WebSocket protocol',
      (socket) => socket._socket.write(Buffer.alloc(64, 0xff)),
      /Invalid WebSocket frame/,
    ],
    ['floods us with audio', (socket) => flood(socket, Buffer.alloc(320_000), 30), /flooded.*120 s/],
    ['floods us with messages', (socket) => flood(socket, '{}', 20_000), /flooded the line with messages/],
    ['sends a huge message', (socket) => socket.send(Buffer.alloc(20e6)), /over 16 MiB/],
  ])('when the agent %s in mid-call', async ([, misbehave, cause], test) => {
    const url = await serve(test, (socket) => {
      healthy(socket);
      setTimeout(() => misbehave(socket), 2000);
    });
    const run = await runAgainst(url);
    expectNotRun(run, cause);
    expect(existsSync(join(run.cwd, 'out', run.results.calls[0].recording))).toBe(true);
  });
});

describe('a damaged model file', () => {
  const damagedCache = () => {
    const paths = Object.values(modelPaths('moonshine', { CALLBACK_MODEL_DIR: '/' }));
    return {
      CALLBACK_MODEL_DIR: makeProject(Object.fromEntries(paths.map((path) => [path, 'not a model']))),
    };
  };

  it('ends a run before it dials, and doctor names it', async (test) => {
    const calls = [];
    const env = damagedCache();
    expectNotRun(
      await runAgainst(await serve(test, (socket) => calls.push(socket)), { env }),
      /is damaged.*doctor --download/,
    );
    expect(calls).toEqual([]);
    const doctor = await callback(['doctor'], { cwd: makeProject(), env });
    expect([doctor.code, doctor.output]).toEqual([2, expect.stringMatching(/problem Moonshine.*is damaged/)]);
  });
});

describe.concurrent('a run that is cut short keeps its finished calls', () => {
  async function startRun(test) {
    const cwd = liveProject(SHORT_AND_LONG);
    const run = startCallback(['run', '--agent', await serve(test), '--concurrency', '1', '--out', 'out'], {
      cwd,
    });
    await run.printed(/PASS +one--t1/);
    return { ...run, cwd };
  }
  const verdicts = (cwd) => readResults(cwd, 'out').calls.map(({ verdict }) => verdict);

  it('on Ctrl-C', async (test) => {
    const { child, finished, cwd } = await startRun(test);
    process.kill(-child.pid, 'SIGINT');
    const { code, output } = await finished;
    expect([code, verdicts(cwd)]).toEqual([2, ['pass', 'not_run', 'not_run']]);
    expect(output).toContain('Interrupted by Ctrl-C');
    expect(readdirSync(join(cwd, 'out'))).toEqual(expect.arrayContaining(['junit.xml', 'report.html']));
    expect(await survives(-child.pid)).toBe(false);
  });

  it('on a crash, for `report` to find', async (test) => {
    const { child, finished, cwd } = await startRun(test);
    child.kill('SIGKILL');
    await finished;
    expect(await survives(-child.pid)).toBe(false);
    expect((await callback(['report'], { cwd })).output).toContain('did not finish');
    expect(verdicts(cwd)).toEqual(['pass', 'not_run', 'not_run']);
    expect(readFileSync(join(cwd, 'out', 'report.html'), 'utf8')).toContain('id="playback-one--t1"');
  });
});

const canMount = spawnSync('unshare', ['--mount', 'true']).status === 0 || undefined;
const asRoot = canMount ? [] : ['--map-root-user'];

describeWith(
  'unshare, to mount a small disk',
  spawnSync('unshare', [...asRoot, '--mount', 'true']).status === 0,
  'a full disk',
  () => {
    it('ends the run with its cause, and keeps the finished call', async (test) => {
      const cwd = liveProject({ ...SHORT_AND_LONG, 'disk/.keep': '' });
      const script =
        'mount -t tmpfs -o size=1500k tmpfs disk && "$@"; code=$?; cp -r disk/out out; exit $code';
      const command = [
        process.execPath,
        BIN,
        'run',
        '--agent',
        await serve(test),
        '--concurrency',
        '1',
        '--out',
        'disk/out',
      ];
      const { code, output } = await start(
        'unshare',
        [...asRoot, '--mount', 'sh', '-c', script, 'sh', ...command],
        { cwd },
      ).finished;
      expect([code, output]).toEqual([2, expect.stringContaining('the disk is full')]);
      const { calls } = readResults(cwd, 'out');
      expect(calls.map(({ verdict }) => verdict)).toEqual(['pass', 'not_run', 'not_run']);
      expect(readdirSync(join(cwd, 'out', 'calls'))).toEqual(['one--t1']);
    });
  },
);
