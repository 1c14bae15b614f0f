import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { channelOf } from '../../src/audio/pcm.ts';
import { ownWavSamples } from '../../src/audio/wav.ts';
import { callback, readEvents, readResults, startCallback } from '../support/cli.js';
import { allText, healthyCall, LINE, liveProject, serveAgent, survives } from '../support/live.js';
import { joinRooms, LIVEKIT_NEEDS, startLiveKit } from '../support/livekit.js';
import { describeUnless } from '../support/peers.js';
import { strengthAt } from '../support/tones.js';

const IN_ROOM = { pacing: 'stream', chunkMs: 10, leadMs: 0, greetAfterS: 0.5, threshold: 200 };

const toneFrame = (hz) =>
  Int16Array.from({ length: 320 }, (_, i) => 3000 * Math.sin((2 * Math.PI * hz * i) / 16_000));

describeUnless(LIVEKIT_NEEDS, 'on a real LiveKit server', () => {
  let shared;
  beforeAll(async () => {
    shared = await startLiveKit();
  });
  afterAll(() => shared.stop());

  /** Starts a run, with an agent in its rooms if `onCall` is given. Each test has a room prefix of its own. */
  async function start(
    { onTestFinished, task },
    { server = shared, onCall, publishes, target, env, files } = {},
  ) {
    const prefix = `test${task.id.replace(/\W/g, '')}`;
    if (onCall) onTestFinished((await joinRooms(server, onCall, { prefix, publishes })).close);
    const targets = { mine: { transport: 'livekit', room_prefix: prefix, ...target } };
    const cwd = liveProject({ 'callback.yaml': { targets }, ...files });
    const run = startCallback(['run', '--out', 'out'], { cwd, env: { ...server.env, ...env } });
    const finished = run.finished.then(async ({ code, output }) => {
      const said = output + allText(join(cwd, 'out'));
      for (const secret of [
        'eyJhbGci',
        'wrong-5e1f',
        server.env.LIVEKIT_API_KEY,
        server.env.LIVEKIT_API_SECRET,
      ]) {
        expect(said).not.toContain(secret);
      }
      expect(await survives(-run.child.pid)).toBe(false);
      if (server === shared) {
        expect((await server.rooms.listRooms()).filter(({ name }) => name.startsWith(`${prefix}-`))).toEqual(
          [],
        );
      }
      return { code, output, cwd, call: readResults(cwd, 'out').calls[0] };
    });
    return { ...run, finished };
  }

  async function expectNotRun(test, options, cause) {
    const { code, call } = await (await start(test, options)).finished;
    expect([code, call.verdict, call.findings, call.reason]).toEqual([
      2,
      'not_run',
      [],
      expect.stringMatching(cause),
    ]);
  }

  describe.concurrent('a call is not_run, with the cause and no secret', () => {
    it.for([
      [
        'a wrong key',
        { env: { LIVEKIT_API_KEY: 'wrong-5e1f' } },
        /refused the API credentials.*LIVEKIT_API_KEY/,
      ],
      ['a wrong secret', { env: { LIVEKIT_API_SECRET: 'wrong-5e1f' } }, /refused the API credentials/],
      [
        'a wrong agent name',
        { target: { agent_name: 'nobody', join_timeout_s: 5 } },
        /no agent joined.*"nobody"/,
      ],
      [
        'a command that fails',
        { target: { command: 'echo no such module; exit 3' } },
        /code 3.*no such module/,
      ],
      [
        'a command that starts no worker',
        { target: { command: 'sleep 600', ready_timeout_s: 1 } },
        /did not take a LiveKit room/,
      ],
    ])('for %s', ([, options, cause], test) => expectNotRun(test, options, cause));

    it.for(['SIGKILL', 'SIGSTOP'])('for a server that gets %s in mid-call', async (signal, test) => {
      const server = await startLiveKit();
      test.onTestFinished(server.stop);
      const onCall = (call) => healthyCall(call, { ...IN_ROOM, onReply: () => server.child.kill(signal) });
      await expectNotRun(test, { server, onCall }, /broke in mid-call: the server stopped answering/);
    });

    it('for Ctrl-C, which still removes the room', async (test) => {
      const onCall = (call) =>
        healthyCall(call, { ...IN_ROOM, onReply: () => process.kill(-run.child.pid, 'SIGINT') });
      const run = await start(test, { onCall });
      expect((await run.finished).call.reason).toContain('Ctrl-C');
    });

    it('for another transport, which names this one', async () => {
      const { output } = await callback(['run', '--agent', shared.url], { cwd: liveProject() });
      expect(output).toContain('It seems to speak LiveKit: use --transport livekit');
    });
  });

  it("mixes two tracks, passes the caller's attributes, and takes a deleted room for a hang-up", async (test) => {
    let attributes;
    const onCall = async (call) => {
      const playAmbience = await call.publish(0);
      const playing = setInterval(() => {
        call.audio(toneFrame(500));
        playAmbience(toneFrame(1500));
      }, 20);
      call.on('end', () => clearInterval(playing));
      // The caller speaks only once its call is well under way.
      call.on('audio', (samples) => {
        if (attributes || !samples.some((sample) => sample > 1000)) return;
        attributes = call.room.remoteParticipants.get('callback-caller').attributes;
        void shared.rooms.deleteRoom(call.room.name);
      });
    };
    const target = { attributes: { 'sip.phoneNumber': '+12025550100' } };
    const { call, cwd } = await (await start(test, { onCall, target })).finished;
    expect([attributes, readEvents(join(cwd, 'out'), call.id).at(-1).reason]).toEqual([
      target.attributes,
      'agent_hangup',
    ]);
    const agent = channelOf(ownWavSamples(readFileSync(join(cwd, 'out', call.recording))), 1);
    const frames = Array.from({ length: agent.length / 320 }, (_, i) =>
      agent.subarray(i * 320, (i + 1) * 320),
    );
    const withBoth = frames.filter((frame) => strengthAt(frame, 500) > 500 && strengthAt(frame, 1500) > 500);
    expect(withBoth.length).toBeGreaterThan(50);
  });

  it('speaks to an agent that has only subscribed, and sees it leave', async (test) => {
    const onCall = (call) =>
      call.on('audio', (samples) => samples.some((sample) => sample > 1000) && call.emit('end'));
    const files = { 'scenarios/one.yaml': { caller: { script: [LINE], speaks_first: true } } };
    const { call } = await (await start(test, { onCall, publishes: false, files })).finished;
    expect([call.speech.caller.length, call.reason]).toEqual([
      1,
      expect.stringContaining('before it hung up'),
    ]);
  });

  it('reaches `agent serve` by automatic dispatch, with metadata too, and only in rooms with its prefix', async (test) => {
    const server = await startLiveKit();
    test.onTestFinished(server.stop);
    await serveAgent(test, ['--livekit-url', server.url], server.env);
    const targets = {
      plain: { transport: 'livekit' },
      told: { transport: 'livekit', metadata: '{"a": 1}' },
      other: { transport: 'livekit', room_prefix: 'customers', join_timeout_s: 3 },
    };
    const { output } = await callback(['doctor'], {
      cwd: liveProject({ 'callback.yaml': { targets } }),
      env: server.env,
    });
    expect(output).toMatch(
      /ok +Target plain: answers\nok +Target told: answers\nproblem Target other: Cannot connect/,
    );
  });

  it('calibrate finds its echo, and leaves no room behind', async () => {
    const { code, output } = await callback(['calibrate', '--transport', 'livekit'], {
      cwd: liveProject(),
      env: shared.env,
    });
    expect([code, output, await shared.rooms.listRooms()]).toEqual([
      0,
      expect.stringMatching(/livekit +\d+ ms/),
      [],
    ]);
  });
});
