import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { channelOf, interleave } from '../../src/audio/pcm.ts';
import { encodeWav, ownWavSamples } from '../../src/audio/wav.ts';
import { callback, failedChecks, makeProject, readResults } from '../support/cli.js';
import { repeated } from '../support/known-speech.js';
import { healthy, run, serve } from '../support/live.js';
import { STORED_CALL, STORED_RUN } from '../support/stored.js';

const stereo = ownWavSamples(readFileSync(STORED_CALL));
const [caller, agent] = [channelOf(stereo, 0), channelOf(stereo, 1)];
const mix = caller.map((sample, i) => (sample + agent[i]) / 2);
const [live] = readResults(STORED_RUN).calls;

/** The verdict and the times that the live call got. */
function expectAsLive(call) {
  expect(failedChecks(call)).toEqual(failedChecks(live));
  expect(call.speech.caller.map(({ kind }) => kind)).toEqual(['turn', 'barge_in', 'turn']);
  expect(Math.abs(call.replies[0].latency_s - live.replies[0].latency_s)).toBeLessThan(0.03);
  expect(Math.abs(call.disturbances[0].yield_s - live.disturbances.at(-1).yield_s)).toBeLessThan(0.03);
}

describe.concurrent('analyze', () => {
  it('judges each call of a folder as it was judged live, through echo too, and says why it cannot judge the others', async () => {
    const echoed = caller.map((sample, i) => sample + 0.1 * (agent[i - 3200] ?? 0));
    const root = makeProject({
      'calls/plain.WAV': encodeWav(stereo, 2),
      'calls/echo.wav': encodeWav(interleave(echoed, agent), 2),
      'calls/day 2/0412-user.wav': encodeWav(caller),
      'calls/day 2/0412-agent.wav': encodeWav(agent),
      'calls/mono.wav': encodeWav(mix),
      'calls/twin.wav': encodeWav(interleave(mix, mix), 2),
      'calls/silent.wav': encodeWav(interleave(new Int16Array(agent.length), agent), 2),
      'calls/notes.mp3': 'These are notes.',
    });
    const { code, output, out } = await run(['analyze', 'calls', '--no-words'], root);
    const calls = Object.fromEntries(readResults(out).calls.map((call) => [call.scenario, call]));
    for (const id of ['plain', 'echo', '0412']) expectAsLive(calls[id]);
    expect(calls.mono.reason).toMatch(/has one channel.*who spoke when.*channel of its own/);
    expect(calls.twin.reason).toMatch(/same mix/);
    expect(calls.silent.reason).toMatch(/caller's channel has no speech/);
    expect(calls.notes.reason).toMatch(/notes.mp3 cannot be read: it is no audio file/);
    expect([code, existsSync(join(out, 'junit.xml')), output]).toEqual([
      1,
      true,
      expect.not.stringMatching(/Replay/),
    ]);
  });

  it('takes two mono files in the order of --agent-channel, and holds their words to --expect', async () => {
    const root = makeProject({
      'a.wav': encodeWav(agent),
      'b.wav': encodeWav(caller),
      'rules.yaml': { expect: { must_not: [{ says: 'table' }] } },
    });
    const { out } = await run(
      ['analyze', 'a.wav', 'b.wav', '--agent-channel', 'left', '--expect', 'rules.yaml'],
      root,
    );
    const [call] = readResults(out).calls;
    expect(failedChecks(call)).toEqual(['must_not', ...failedChecks(live)]);
    expect(call.speech.caller[0].text).toMatch(/table for two/i);
    const replayed = await callback(['replay', call.id, '--run', out], { cwd: root });
    expect([replayed.code, replayed.output]).toEqual([
      2,
      expect.stringMatching(/did not place.*callback import/),
    ]);
  });

  it("judges a run again under the scenario's present limits, and leaves the old run whole", async () => {
    const thresholds = { time_to_yield_p95_s: 3 };
    const root = makeProject({
      'scenarios/barge-in.yaml': { caller: { script: ['Hi'] }, expect: { thresholds } },
    });
    cpSync(STORED_RUN, join(root, 'old'), { recursive: true });
    const { code } = await callback(['analyze', 'old', '--out', 'old'], { cwd: root });
    expect([code, readResults(root, 'old').scenarios[0].limits]).toMatchObject([0, thresholds]);
    expect(readResults(root, '.callback', 'runs', readResults(STORED_RUN).run_id)).toEqual(
      readResults(STORED_RUN),
    );
  });
});

describe.concurrent('import', () => {
  it("plays the caller's own turn and interruption to a live agent, timed to its new reply", async (context) => {
    const root = makeProject();
    const imported = await callback(['import', STORED_CALL], { cwd: root });
    expect([imported.code, imported.output]).toEqual([0, expect.stringMatching(/Wrote scenarios.call.yaml/)]);

    const url = await serve(context, (socket) =>
      healthy(socket, { greeting: undefined, latenciesS: [1.2], replies: [repeated(3)] }),
    );
    const { out } = await run(['run', 'scenarios/call.yaml', '--agent', url, '--profile', 'typical'], root);
    const [{ speech, disturbances }] = readResults(out).calls;
    const offsetIn = ({ caller: sounds, agent: replies }) => sounds[1].start_s - replies[0].start_s;
    expect(Math.abs(offsetIn(speech) - offsetIn(live.speech))).toBeLessThan(0.1);
    expect(disturbances).toMatchObject([{ type: 'barge_in', landed: true }]);
    expect(speech.caller[1].text).toMatch(/table for two/i);

    const again = await callback(['import', STORED_CALL], { cwd: root });
    expect([again.code, again.output]).toEqual([2, expect.stringMatching(/is already there/)]);
  });

  it('keeps only the words with --text', async () => {
    const root = makeProject();
    await callback(['import', STORED_CALL, '--text', '--out', 'words.yaml'], { cwd: root });
    const said = expect.stringMatching(/table for two/i);
    expect(parse(readFileSync(join(root, 'words.yaml'), 'utf8'))).toMatchObject({
      caller: { speaks_first: true, script: expect.arrayContaining([said]) },
      chaos: { events: [{ barge_in: { on: 'agent_reply', turn: 1, say: said } }] },
    });
    expect(existsSync(join(root, 'words'))).toBe(false);
  });
});
