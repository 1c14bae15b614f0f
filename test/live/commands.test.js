import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import wavefile from 'wavefile';
import { toFloat, toInt16 } from '../../src/audio/pcm.ts';
import { resample } from '../../src/audio/resample.ts';
import { ensureModel } from '../../src/speech/model-cache.ts';
import { modelPaths } from '../../src/speech/models.ts';
import { callback, makeProject, REPOSITORY, readResults, startCallback } from '../support/cli.js';
import { KNOWN_SPEECH } from '../support/known-speech.js';
import { allText, BARGE_IN, healthy, LINE, liveProject, serve, survives } from '../support/live.js';

const SECRET = 'sk-live-4f9a8b7c6d5e';

describe.concurrent('run', () => {
  it('writes the run folder that outside scripts rely on', async (test) => {
    const [headers, texts] = [[], []];
    const url = await serve(test, (socket, request) => {
      headers.push(request.headers);
      socket.on('message', (data, isBinary) => isBinary || texts.push(String(data)));
      healthy(socket, { messageBytes: 333 });
    });
    const cwd = liveProject({
      'scenarios/one.yaml': { agent: url, caller: { script: [LINE] }, chaos: { events: [BARGE_IN] } },
    });
    const { code } = await callback(['run', '--seed', '7', '--out', 'out'], { cwd });
    const results = readResults(cwd, 'out');
    expect(code).toBe(0);
    expect(results).toMatchObject({
      format: 1,
      verdict: 'pass',
      exit_code: 0,
      scenarios: [{ id: 'one', verdict: 'pass' }],
    });
    expect(results.calls[0]).toMatchObject({
      ...{ id: 'one--t1', scenario: 'one', trial: 1, seed: 7, recording: 'calls/one--t1/call.wav' },
      speech: {
        caller: [{ kind: 'turn' }, { kind: 'barge_in' }],
        agent: [{ text: expect.stringMatching(/table/i) }, {}, {}],
      },
      replies: [{ at_s: results.calls[0].speech.caller[0].end_s }, {}],
      disturbances: [{ type: 'barge_in', landed: true, outcome: 'yielded' }],
    });
    const wav = new wavefile.WaveFile(readFileSync(join(cwd, 'out', results.calls[0].recording)));
    expect(wav.fmt).toMatchObject({ numChannels: 2, sampleRate: 16_000, bitsPerSample: 16 });
    expect(wav.data.chunkSize / 64_000).toBe(results.calls[0].duration_s);
    expect(headers).toMatchObject([{ 'x-callback-call-id': 'one--t1', 'x-callback-run-id': results.run_id }]);
    expect(texts).toEqual(['{"type":"hangup"}']);
  });

  it.for([8000, 44_100])('calls an agent at %i Hz, in 20 ms frames', async (rateHz, test) => {
    const atRate = (samples) => toInt16(resample(toFloat(samples), 16_000, rateHz));
    const sizes = new Set();
    const url = await serve(test, (socket) => {
      socket.on('message', (data, isBinary) => isBinary && sizes.add(data.length));
      healthy(socket, { rateHz, greeting: atRate(KNOWN_SPEECH), replies: [atRate(KNOWN_SPEECH)] });
    });
    const cwd = liveProject({ 'callback.yaml': { targets: { mine: { url, sample_rate: rateHz } } } });
    expect((await callback(['run', '--out', 'out'], { cwd })).code).toBe(0);
    expect([...sizes]).toEqual([rateHz / 25]);
    expect(readResults(cwd, 'out').calls[0].speech.agent[1].text).toMatch(/table/i);
  });

  it('sends secrets to the agent and to no output, even when the agent echoes them', async (test) => {
    const seen = [];
    const url = await serve(test, (socket, request) => {
      seen.push(request.headers.authorization, request.url);
      healthy(socket);
      socket.send(JSON.stringify({ type: 'debug', seen }));
      setTimeout(() => socket.close(1008, `bad ${SECRET}`), 1000);
    });
    const target = { url: `${url}/?sig=url-secret-123`, headers_env: { Authorization: 'MINE' } };
    const cwd = liveProject({
      'callback.yaml': { targets: { mine: target } },
      '.env': `MINE=Bearer ${SECRET}`,
    });
    const named = await callback(['run'], { cwd });
    const direct = await callback(['run', '--agent', target.url.replace('/?', '/?lang=en&')], {
      cwd,
      env: { AGENT_TOKEN: SECRET },
    });
    const replay = await callback(['replay', 'one--t1'], { cwd });
    expect(seen.slice(0, 2)).toEqual([`Bearer ${SECRET}`, '/?sig=url-secret-123']);
    expect(replay.output).toContain('Give the full URL with --agent');
    expect(named.output + direct.output + allText(join(cwd, '.callback'))).not.toMatch(
      /4f9a8b7c6d5e|url-secret/,
    );
  });

  it('selects by --grep, repeats by --trials and keeps to --concurrency', async (test) => {
    const counts = { open: 0, most: 0 };
    const url = await serve(test, (socket) => {
      counts.most = Math.max(counts.most, ++counts.open);
      setTimeout(() => {
        counts.open--;
        socket.close(1011);
      }, 500);
    });
    const cwd = liveProject({ 'scenarios/two.yaml': { caller: { script: [LINE] } } });
    await callback(
      ['run', '--agent', url, '--grep', '^TW', '--trials', '5', '--concurrency', '2', '--out', 'out'],
      { cwd },
    );
    expect(readResults(cwd, 'out').calls.map(({ id }) => id)).toEqual(
      [1, 2, 3, 4, 5].map((trial) => `two--t${trial}`),
    );
    expect(counts.most).toBe(2);
  });

  it("moves an earlier run out of --out's way, and never touches other files there", async (test) => {
    const url = await serve(test, (socket) => socket.close(1011));
    const cwd = liveProject({ 'mine/results.json': { mine: true } });
    await callback(['run', '--agent', url, '--out', 'out'], { cwd });
    const { run_id } = readResults(cwd, 'out');
    await callback(['run', '--agent', url, '--out', 'out'], { cwd });
    expect(readResults(cwd, 'out').run_id).not.toBe(run_id);
    expect(readResults(cwd, '.callback', 'runs', run_id).run_id).toBe(run_id);
    expect((await callback(['run', '--agent', url, '--out', 'mine'], { cwd })).output).toContain(
      'already holds results.json',
    );
    expect(readResults(cwd, 'mine')).toEqual({ mine: true });
  });
});

describe.concurrent("a target's command", () => {
  const AGENT = `
    import { spawn } from 'node:child_process';
    import { writeFileSync } from 'node:fs';
    import { WebSocketServer } from '${pathToFileURL(join(REPOSITORY, 'node_modules/ws/wrapper.mjs'))}';
    const helper = spawn(process.execPath, ['-e', 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)']);
    writeFileSync('pids.json', JSON.stringify([process.pid, helper.pid]));
    console.log('key is', process.env.SERVICE_API_KEY);
    setTimeout(() => new WebSocketServer({ host: '127.0.0.1', port: process.argv[2] }), 500);`;
  const projectWith = (target) =>
    liveProject({
      'agent.mjs': AGENT,
      'callback.yaml': { targets: { mine: { url: 'ws://127.0.0.1:{port}', ...target } } },
    });
  const survivors = (cwd) =>
    Promise.all(JSON.parse(readFileSync(join(cwd, 'pids.json'), 'utf8')).map(survives));

  it('is started, waited for, and stopped with its children on Ctrl-C', async () => {
    const cwd = projectWith({ command: 'node agent.mjs {port}' });
    const run = startCallback(['run', '--out', 'out'], { cwd, env: { SERVICE_API_KEY: SECRET } });
    await run.printed(/Calling one--t1/);
    process.kill(-run.child.pid, 'SIGINT');
    expect((await run.finished).code).toBe(2);
    expect(await survivors(cwd)).toEqual([false, false]);
    expect(readFileSync(join(cwd, 'out/agent-logs/mine.log'), 'utf8')).toBe('key is REDACTED\n');
  });

  it('is started and stopped by doctor', async () => {
    const cwd = projectWith({ command: 'node agent.mjs {port}' });
    const { code, output } = await callback(['doctor'], { cwd });
    expect([code, output]).toEqual([
      0,
      expect.stringMatching(
        /Recognition: heard .*table.*\nok +Second look: heard .*table.*\nok +Target mine: starts, and answers/,
      ),
    ]);
    expect(await survivors(cwd)).toEqual([false, false]);
  });

  it.for([
    [{ command: 'echo no such module >&2; exit 3' }, /exited with code 3 before it listened.*no such module/],
    [{ command: 'sleep 600', ready_timeout_s: 0.3 }, /did not listen on .* within 0.3 s/],
  ])('that fails is not_run with the cause (%#)', async ([target, cause]) => {
    const { code, output } = await callback(['run'], { cwd: projectWith(target) });
    expect([code, output]).toEqual([2, expect.stringMatching(cause)]);
  });

  it('is not mistaken for another agent on its port', async (test) => {
    const { code, output } = await callback(['run'], {
      cwd: projectWith({ command: 'true', url: await serve(test) }),
    });
    expect([code, output]).toEqual([2, expect.stringContaining('Something already listens')]);
  });
});

describe.concurrent('without an agent', () => {
  it('init writes a project that validates with no model, and keeps what is there', async () => {
    const cwd = makeProject({ 'callback.yaml': 'concurrency: 2' });
    const env = { CALLBACK_MODEL_DIR: join(cwd, 'no-models') };
    expect((await callback(['init', 'new'], { cwd })).code).toBe(0);
    expect(await callback(['validate'], { cwd: join(cwd, 'new'), env })).toMatchObject({
      code: 0,
      output: 'Valid: callback.yaml and 1 scenario\n',
    });
    await callback(['init'], { cwd });
    expect(readFileSync(join(cwd, 'callback.yaml'), 'utf8')).toBe('concurrency: 2');
    expect(existsSync(env.CALLBACK_MODEL_DIR)).toBe(false);
  });

  it("validates the repository's own scenarios", async () => {
    expect((await callback(['validate'], { cwd: REPOSITORY })).code).toBe(0);
  });

  it.for([
    [['run', '--agent', 'http://localhost'], /must start with ws:\/\//],
    [['run', '--agent', 'demo-god'], /Did you mean "demo-good"/],
    [['run'], /names no agent.*--agent/],
    [['run', 'nowhere'], /no file or folder nowhere/],
    [['run', '--trials', '0'], /whole number from 1/],
    [['run', '--grep', '('], /--grep/],
    [['run', '--grep', 'none'], /No scenario's id matches/],
    [['run', '--agent', 'ws://127.0.0.1:9', '--baseline', 'main'], /no baseline "main".*baseline save main/],
    [
      ['baseline', 'save', '../up', '--run', join(REPOSITORY, 'test/stored-runs/format-1')],
      /cannot name a baseline/,
    ],
    [
      ['run', 'bad.yaml', '--agent', 'demo-good'],
      /bad.yaml:2:3: Unknown key "scirpt" in caller. Did you mean "script"/,
    ],
    [['validate', 'bad.yaml'], /bad.yaml:2:3/],
    [['report'], /There is no run/],
    [['report', 'broken'], /results.json is damaged/],
    [['report', 'future'], /newer release/],
    [['agent', 'serve', '--bug', 'slwo'], /Did you mean "slow"/],
    [['frobnicate'], /unknown command/],
  ])('exits 2 with the cause for %j', async ([args, cause]) => {
    const files = {
      'bad.yaml': 'caller:\n  scirpt: [Hi]',
      'broken/results.json': '{"format"',
      'future/results.json': { format: 99 },
    };
    const { code, output } = await callback(args, { cwd: liveProject(files) });
    expect([code, output]).toEqual([2, expect.stringMatching(cause)]);
    expect(output).not.toMatch(/^\s+at |Callback itself/m);
  });

  it('opens a stored run of every released format, whole, and judges it the same again', async () => {
    const stored = join(REPOSITORY, 'test', 'stored-runs');
    for (const format of readdirSync(stored)) {
      const saved = readResults(stored, format);
      const cwd = makeProject();
      cpSync(join(stored, format), cwd, { recursive: true });
      expect((await callback(['report', '.'], { cwd })).code).toBe(0);
      expect(readResults(cwd)).toEqual(saved);
      // A run that did not finish is judged again from its calls.
      const unfinished = makeProject({ 'results.json': { ...saved, complete: false } });
      cpSync(join(stored, format, 'calls'), join(unfinished, 'calls'), { recursive: true });
      await callback(['report', '.'], { cwd: unfinished });
      expect(readResults(unfinished)).toMatchObject({ ...saved, complete: false });
    }
  });
});

describe('a model download', () => {
  async function hub({ onTestFinished }, bodyFor) {
    const server = createServer((request, response) => response.end(bodyFor(request.url))).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    onTestFinished(() => server.close());
    return { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`, CALLBACK_MODEL_DIR: makeProject() };
  }

  it('fetches the pinned revision, with progress', async (test) => {
    const real = modelPaths('piper', process.env);
    const env = await hub(
      test,
      (url) =>
        /resolve\/787e2bde/.test(url) && readFileSync(url.endsWith('.json') ? real.config : real.model),
    );
    const shares = [];
    const paths = await ensureModel('piper', {
      env,
      onDownload: ({ doneBytes, totalBytes }) => shares.push(doneBytes / totalBytes),
    });
    expect(readFileSync(paths.model).equals(readFileSync(real.model))).toBe(true);
    expect([shares[0] < 0.5, shares.at(-1)]).toEqual([true, 1]);
  });

  it('keeps nothing that does not match its hash', async (test) => {
    const env = await hub(test, () => 'a login page');
    await expect(ensureModel('piper', { env })).rejects.toThrow(/SHA-256 is not the pinned one/);
    expect(allText(env.CALLBACK_MODEL_DIR)).toBe('');
  });
});
