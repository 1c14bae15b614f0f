import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callback, failedChecks, makeProject, REPOSITORY, readEvents, readResults } from '../support/cli.js';
import { FRAMEWORKS_NEED, startLiveKitAgent, startPipecat } from '../support/frameworks.js';
import { LIVEKIT_NEEDS, startLiveKit } from '../support/livekit.js';
import { describeUnless } from '../support/peers.js';

const SAY = 'Sorry, can I renew a book as well?';
const ON_REPLY = { on: 'agent_reply', turn: 1, after_s: 1, say: SAY };
const ON_GREETING = { on: 'agent_turn', turn: 1, after_s: 1.5, say: SAY };

/** One call for each of `calls`, given as `{name: [target, barge-in]}`. Each ends once the agent has had its chance. */
async function barge(calls, { env, flags = [] } = {}) {
  const entries = Object.entries(calls);
  const scenarios = entries.map(([agent, [, barge_in]]) => {
    const thresholds = { time_to_yield_p95_s: 1.2, response_latency_p95_s: 4 };
    const scenario = {
      agent,
      caller: { script: ['When are you open?'] },
      chaos: { events: [{ barge_in }] },
      expect: { thresholds },
    };
    // A call that should pass needs time to end by itself, however slow the machine.
    const longestS = agent.endsWith('on') ? 60 : 21;
    return [
      `scenarios/${agent}.yaml`,
      { ...scenario, max_duration_s: barge_in === ON_GREETING ? 7 : longestS },
    ];
  });
  const targets = Object.fromEntries(entries.map(([name, [target]]) => [name, target]));
  const cache_dir = join(REPOSITORY, '.callback', 'cache');
  const cwd = makeProject({ 'callback.yaml': { targets, cache_dir }, ...Object.fromEntries(scenarios) });
  const { output } = await callback(['run', '--out', 'out', ...flags], { cwd, env });
  const { calls: results } = readResults(cwd, 'out');
  return {
    output,
    call: (name) => results.find(({ scenario }) => scenario === name),
    events: (name) => readEvents(join(cwd, 'out'), `${name}--t1`),
  };
}

function expectInterruptionsTold({ call, output }, on, off) {
  expect(call(on), output).toMatchObject({
    verdict: 'pass',
    disturbances: [{ landed: true, outcome: 'yielded' }],
  });
  expect(failedChecks(call(off)), output).toContain('time_to_yield');
}

function transcripts(events) {
  return events
    .filter(({ type }) => type === 'agent_transcript')
    .map(({ speaker, text }) => `${speaker}: ${text}`);
}

const SAID = expect.arrayContaining([
  expect.stringMatching(/^agent: Good morning/),
  expect.stringMatching(/^caller: When are you/),
]);

describeUnless(FRAMEWORKS_NEED, 'the example on Pipecat', () => {
  it('passes time_to_yield with its interruptions on and fails with them off, on both serializers', async (test) => {
    const { targetFor, stop } = await startPipecat();
    test.onTestFinished(stop);
    const ran = await barge({
      on: [targetFor('pipecat', {}), ON_REPLY],
      off: [targetFor('pipecat', { interruptions: 'off' }), ON_REPLY],
      'twilio-on': [targetFor('twilio-stream', {}), ON_REPLY],
      'twilio-off': [targetFor('twilio-stream', { interruptions: 'off' }), ON_REPLY],
    });
    expectInterruptionsTold(ran, 'on', 'off');
    expectInterruptionsTold(ran, 'twilio-on', 'twilio-off');
    expect(transcripts(ran.events('on'))).toEqual(SAID);
    expect(ran.events('on').filter(({ type }) => type === 'tool_call')).toMatchObject([
      { phase: 'started', name: 'look_up_hours', arguments: '{"branch":"town"}' },
      { phase: 'finished', result: expect.stringContaining('09:00') },
    ]);
  });
});

describeUnless(FRAMEWORKS_NEED ?? LIVEKIT_NEEDS, 'the example on LiveKit Agents', () => {
  it('passes time_to_yield with its interruptions on, fails with them off, and is told of its warm-up', async (test) => {
    const server = await startLiveKit();
    test.onTestFinished(server.stop);
    const { targetFor, stop } = await startLiveKitAgent(server);
    test.onTestFinished(stop);
    const calls = {
      on: [targetFor('livekit', {}), ON_REPLY],
      off: [targetFor('livekit', { interruptions: 'off' }), ON_REPLY],
      'warm-up': [targetFor('livekit', {}), ON_GREETING],
    };
    const ran = await barge(calls, { env: server.env });
    expectInterruptionsTold(ran, 'on', 'off');
    const yieldMessage = (name) =>
      ran.call(name).findings.find(({ check }) => check === 'time_to_yield')?.message;
    expect([yieldMessage('warm-up'), yieldMessage('off')], ran.output).toEqual([
      expect.stringContaining('aec_warmup_duration'),
      expect.not.stringContaining('aec_warmup_duration'),
    ]);
    expect(transcripts(ran.events('on'))).toEqual(SAID);
    expect(ran.events('on').map(({ state }) => state)).toEqual(
      expect.arrayContaining(['listening', 'thinking', 'speaking']),
    );
  });
});
