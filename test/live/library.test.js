import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { analyze, assertPassed, InputError, replay, run } from '../../dist/src/index.js';
import { makeProject, REPOSITORY, start } from '../support/cli.js';
import { KNOWN_SPEECH, repeated } from '../support/known-speech.js';
import { healthy, liveProject, serve } from '../support/live.js';
import { ScriptedAgent } from '../support/scripted-agent.js';
import { STORED_CALL } from '../support/stored.js';

const binOf = (...path) => join(REPOSITORY, 'node_modules', ...path);

/** A user's project with Callback installed, and each example of the docs in the file that its first line names. */
function exampleProject(url) {
  const page = readFileSync(join(REPOSITORY, 'docs', 'library.md'), 'utf8');
  const blocks = [...page.matchAll(/^```[jt]s\n(.*?)^```/gms)].map(([, code]) => [
    /^\/\/ (\S+),/.exec(code)[1],
    code,
  ]);
  const root = liveProject({
    ...Object.fromEntries(blocks),
    'package.json': { type: 'module', jest: { testMatch: ['**/*.jest.test.js'], transform: {} } },
    'callback.yaml': { targets: { 'my-agent': { url } } },
    'scenarios/booking.yaml': { caller: { script: [{ audio: 'line.wav' }] }, expect: { profile: 'typical' } },
  });
  cpSync(STORED_CALL, join(root, 'recordings', 'call.wav'));
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(REPOSITORY, join(root, 'node_modules', 'callback-runner'));
  for (const name of ['vitest', 'ws', '@types']) symlinkSync(binOf(name), join(root, 'node_modules', name));
  return { root, files: blocks.map(([name]) => name) };
}

describe.concurrent('the examples in the docs', () => {
  const STRICT = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  it.for([
    ['Vitest', /\.ts$/, [binOf('vitest', 'vitest.mjs'), 'run'], /2 passed/],
    ['Jest', /jest/, ['--experimental-vm-modules', binOf('jest', 'bin', 'jest.js')], /2 passed/],
    ['node:test', /node/, ['--test'], /pass 1/],
    ['the type checker', /\.ts$/, [binOf('typescript', 'bin', 'tsc'), ...STRICT], /^$/],
  ])('pass in %s', async ([, names, args, success], context) => {
    const url = await serve(context, (socket) => healthy(socket, { replies: [repeated(3)] }));
    const { root, files } = exampleProject(url);
    const chosen = files.filter((file) => names.test(file));
    const env = { AGENT_URL: url, NO_COLOR: '1' };
    const { code, output } = await start(process.execPath, [...args, ...chosen], { cwd: root, env }).finished;
    expect(output).toMatch(success);
    expect([code, chosen.length > 0]).toEqual([0, true]);
  });
});

describe.concurrent('the library', () => {
  const inProject = () => {
    const root = liveProject({ 'callback.yaml': {} });
    const scenario = { id: 'one', caller: { script: [{ audio: join(root, 'line.wav') }] } };
    return { scenario, config: join(root, 'callback.yaml') };
  };
  const clock = {
    nowMs: () => performance.now(),
    at: (atMs, task) => setTimeout(task, atMs - performance.now()),
  };
  const inProcess = {
    name: 'in-process',
    dial(line) {
      line.audio(KNOWN_SPEECH);
      const agent = new ScriptedAgent(clock, line, { replies: [KNOWN_SPEECH], pacing: 'burst' });
      return { send: (frame) => agent.hear(frame), close: () => agent.close() };
    },
  };

  it('names every mistake in a scenario and in the options, before any call', async () => {
    const { config } = inProject();
    const error = await run({ caller: { script: ['Hi'] }, trails: 2 }, { config, trials: 0 }).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(
      /options: trials must be at least 1.*\nscenario: Unknown key "trails". Did you mean "trials"/s,
    );
  });

  it('hears a greeting that comes before the line is handed over, and never passes a disturbance that changed nothing', async () => {
    const { scenario, config } = inProject();
    const result = await run(scenario, { config, agent: inProcess, disturbances: { idle: () => () => {} } });
    expect(result.calls[0].speech.agent).toHaveLength(2);
    expect(() => assertPassed(result)).toThrow(/NOT RUN.*"idle" did not land/s);
    await expect(replay('one--t1', { config })).rejects.toThrow('over your own transport');
  });

  it.for([
    [
      'transport',
      { agent: { name: 'x', dial: () => Promise.reject(new Error('no key')) } },
      /Your transport failed: no key/,
    ],
    [
      'line',
      { agent: { name: 'x', dial: () => ({ send: () => JSON.parse('{'), close() {} }) } },
      /Your transport failed: .*JSON/,
    ],
    [
      'disturbance',
      { agent: inProcess, disturbances: { bad: () => () => JSON.parse('{') } },
      /Your disturbance "bad" crashed/,
    ],
  ])('does not blame the agent for a %s that throws', async ([, options, reason]) => {
    const { scenario, config } = inProject();
    const result = await run(scenario, { config, ...options });
    expect([result.exit_code, result.calls[0].reason]).toEqual([2, expect.stringMatching(reason)]);
  });

  it("fails a run on a user's check, and does not pass one whose check is broken", async () => {
    const config = join(makeProject({ 'callback.yaml': {} }), 'callback.yaml');
    const options = { config, words: false, expect: { thresholds: { time_to_yield_p95_s: 5 } } };
    const judge = (checks) => analyze(STORED_CALL, { ...options, checks });
    const failed = await judge({
      chatty: ({ speech }) => [{ at_s: speech.agent[0].start_s, message: 'Too long.' }],
    });
    expect([failed.exit_code, failed.scenarios[0].findings]).toMatchObject([
      1,
      [{ check: 'chatty', verdict: 'fail' }],
    ]);
    expect((await judge({ late: async () => [] })).scenarios[0].reason).toMatch(
      /Your late check crashed.*promise/,
    );
    await expect(judge({ dead_air: () => [] })).rejects.toThrow('Callback has a check named "dead_air"');
  });
});
