import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import { BARGE_IN, callResult, judge, makePlan, simulate, speech, withPause } from '../support/simulate.js';

const kinds = (call) => call.speech.caller.map(({ kind }) => kind);

it.each(['paced', 'stream'])('waits through the pauses of a %s agent', async (pacing) => {
  const call = await callResult({}, { pacing, replies: [withPause(speech(1), 1.2, speech(2))] });
  expect(call.speech.caller[1].start_s).toBeGreaterThan(call.speech.agent[2].end_s);
  expect(call.metrics.talk_over_ratio).toBe(0);
});

it('waits through a longer pause when the rest of the reply has already arrived', async () => {
  const call = await callResult({}, { pacing: 'burst', replies: [withPause(speech(1), 2.5, speech(2))] });
  expect(call.speech.caller[1].start_s).toBeGreaterThan(call.speech.agent[2].end_s);
});

it('does not blame an agent that starts just as the caller does, and then stops', async () => {
  const call = await callResult({}, { replies: [withPause(speech(1), 1.6, speech(2))], yieldsS: [0.6] });
  expect(call.speech.agent[2].start_s).toBeGreaterThan(call.speech.caller[1].start_s);
  expect(call.verdict).toBe('pass');
});

it.each([
  ['stops when the caller goes on', { yieldsS: [0.5] }, []],
  ['talks on', { overlap: 'ignore' }, ['talk_over']],
])('judges an agent that answers in a long pause of a line and %s', async (_, agent, failed) => {
  expect(failedChecks(await callResult({ script: ['A table for ... four of us on Friday'] }, agent))).toEqual(
    failed,
  );
});

it('hears out the last reply, even after a filler and a pause', async () => {
  const call = await callResult(
    { script: ['Look it up'] },
    { replies: [withPause(speech(1), 2.5, speech(12))] },
  );
  expect(call.speech.agent[2].end_s - call.speech.agent[2].start_s).toBeCloseTo(12, 1);
  expect(call.duration_s).toBeGreaterThan(call.speech.agent[2].end_s);
});

it('speaks first when told to, and only notes a missing greeting when not', async () => {
  const first = await callResult({ speaks_first: true }, { greeting: undefined });
  expect(first.speech.caller[0].start_s).toBeLessThan(0.5);
  expect(first.findings).toEqual([]);
  const waiting = await callResult({}, { greeting: undefined });
  expect(waiting).toMatchObject({ verdict: 'pass', findings: [{ check: 'dead_air', verdict: 'note' }] });
});

describe('dead air', () => {
  it('is only a slow reply before the probe', async () => {
    const call = await callResult({}, { latenciesS: [5.5, 0.7] });
    expect(failedChecks(call)).toEqual(['response_latency']);
    expect(kinds(call)).toEqual(['turn', 'turn']);
  });

  it.each([
    ['woke up', { latenciesS: [null, 0.7, 0.7] }, ['turn', 'probe', 'turn']],
    ['was gone', { deadFromTurn: 1 }, ['turn', 'probe']],
    ['was slow', { latenciesS: [6.1, 0.7], overlap: 'ignore' }, ['turn', 'probe', 'turn']],
  ])(
    'is recorded in full before the probe, and says that the agent %s',
    async (words, agent, expectedKinds) => {
      const call = await callResult({}, agent);
      expect(kinds(call)).toEqual(expectedKinds);
      expect(call.speech.caller[1].start_s - call.speech.caller[0].end_s).toBeGreaterThanOrEqual(6);
      expect(failedChecks(call)).toEqual(['dead_air']);
      expect(call.findings[0].message).toContain(words);
    },
  );

  it('catches an agent that freezes after it yields', async () => {
    const call = await callResult({ chaos: [BARGE_IN] }, { deadFromTurn: 2 });
    expect(failedChecks(call)).toEqual(['dead_air']);
    expect(call.findings[0].at_s).toBe(call.disturbances[0].end_s);
  });

  it('is not declared before a raised latency limit has passed', async () => {
    const call = await callResult({ limits: { response_latency_p95_s: 8 } }, { latenciesS: [7.5] });
    expect(call.verdict).toBe('pass');
  });

  it('does not follow a goodbye', async () => {
    expect(
      (await callResult({ script: ['Book a table', 'Thanks, bye.'] }, { deadFromTurn: 2 })).verdict,
    ).toBe('pass');
  });

  it('does not follow a line that our own packet loss took', async () => {
    const call = await callResult({ chaos: [{ type: 'packet_loss', pct: 100, from_s: 3, to_s: 6 }] });
    expect(kinds(call)).toEqual(['turn', 'probe', 'turn']);
    expect(call.verdict).toBe('pass');
  });

  it('is not_run for an agent that never speaks, unless it spoke in another call', async () => {
    const mute = await simulate(makePlan(), { greeting: undefined, deadFromTurn: 1 });
    expect(judge(mute)).toMatchObject({
      exit_code: 2,
      calls: [{ reason: expect.stringContaining('made no sound') }],
    });
    const results = judge(mute, await simulate(makePlan({ scenario: 'other' })));
    expect(results.exit_code).toBe(1);
    expect(failedChecks(results.calls[0])).toEqual(['dead_air']);
  });
});

describe('a silent caller', () => {
  const chaos = [{ type: 'silence', turn: 2, duration_s: 12 }];

  it('stays silent for the full time through repeated check-ins', async () => {
    const call = await callResult({ chaos }, { replies: [speech(1)], checkInS: 4 });
    expect(call.speech.caller[1].start_s - call.disturbances[0].at_s).toBeGreaterThanOrEqual(12);
    expect(call.metrics.silence_reprompt_s).toBeCloseTo(4, 1);
    expect(call.verdict).toBe('pass');
  });

  it.each([
    ['late', { checkInS: 9 }],
    ['never', {}],
    ['never, but pauses in its reply', { replies: [withPause(speech(1), 1.7, speech(1))] }],
  ])('fails an agent that checks in %s', async (_, agent) => {
    expect(failedChecks(await callResult({ chaos }, agent))).toEqual(['silence_reprompt']);
  });

  it('does not take the answer after a filler for a check-in', async () => {
    const agent = { replies: [withPause(speech(1), 2.5, speech(1.5))] };
    const recognize = (samples) => (samples.length < 20_000 ? 'Let me check that.' : 'It is free.');
    expect(failedChecks(await callResult({ chaos }, agent, { recognize }))).toEqual(['silence_reprompt']);
  });

  it('says so when the silence is too short to show a missing check-in', async () => {
    const call = await callResult({ chaos: [{ type: 'silence', turn: 2, duration_s: 3 }] });
    expect(call).toMatchObject({
      verdict: 'pass',
      findings: [{ check: 'silence_reprompt', verdict: 'note' }],
    });
  });
});

describe('the end of a call', () => {
  it('fails a clean close in mid-call, or before the last question is answered', async () => {
    for (const hangUpAtTurn of [1, 2]) {
      expect(failedChecks(await callResult({}, { hangUpAtTurn }))).toEqual(['early_hangup']);
    }
  });

  it('fails an agent that hangs up when it is interrupted in its last reply', async () => {
    const call = await callResult({ script: ['Book a table'], chaos: [BARGE_IN] }, { hangUpAtTurn: 2 });
    expect(failedChecks(call)).toEqual(['early_hangup']);
  });

  it.each(['Okay, thanks.', 'Great, thank you very much', 'See you then.'])(
    'lets the agent hang up on "%s"',
    async (line) => {
      expect((await callResult({ script: ['Book a table', line] }, { hangUpAtTurn: 2 })).verdict).toBe(
        'pass',
      );
    },
  );

  it('does not pass a frozen agent because max_duration_s came before the probe', async () => {
    expect((await callResult({ max_duration_s: 17 }, { deadFromTurn: 2 })).verdict).toBe('not_run');
  });

  it('lets the agent hang up on a goodbye', async () => {
    expect((await callResult({ script: ['Book a table', 'Goodbye.'] }, { hangUpAtTurn: 2 })).verdict).toBe(
      'pass',
    );
  });

  it('cuts in on an endless agent after 60 s, fails it and hangs up', async () => {
    const call = await callResult({}, { greeting: speech(170), overlap: 'ignore' });
    expect(call.speech.caller).toMatchObject([{ kind: 'barge_in', start_s: expect.closeTo(60, 1) }]);
    expect(failedChecks(call)).toContain('time_to_yield');
    expect(call.duration_s).toBeLessThan(70);
  });

  it('goes on with an agent that stops when it is cut in on after 60 s', async () => {
    const call = await callResult({}, { greeting: speech(170) });
    expect(kinds(call)).toEqual(['barge_in', 'turn']);
    expect(call.verdict).toBe('pass');
  });

  it('does not pass a script that max_duration_s cut short', async () => {
    const call = await callResult({ max_duration_s: 8 });
    expect(call).toMatchObject({
      verdict: 'not_run',
      duration_s: 8,
      reason: expect.stringContaining('max_duration_s'),
    });
  });

  it('is not_run when audio comes over two minutes ahead', async () => {
    const call = await callResult({}, { pacing: 'burst', replies: [speech(130)] });
    expect(call).toMatchObject({ verdict: 'not_run', reason: expect.stringContaining('flooded') });
  });
});
