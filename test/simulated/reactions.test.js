import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import {
  BACKCHANNEL,
  BARGE_IN,
  callResult,
  judge,
  ledgerOf,
  makePlan,
  simulate,
  speech,
  withPause,
} from '../support/simulate.js';

const SENTENCE = 'we have a table free at seven or at nine on that day'.split(' ');

/** Hears three words a second, always from the start of the same sentence. */
const fromTheStart = (samples) => `${SENTENCE.slice(0, Math.ceil((3 * samples.length) / 16_000)).join(' ')}.`;

/** Its end is neither sharp nor faded, as when speech is cut between two sounds. */
const CUT_SHORT = speech(1.9, { fadeS: 0.06 });

describe('a barge-in', () => {
  it.each([
    ['stops in time', {}, 'yielded', []],
    ['stops just too late', { yieldsS: [0.65] }, 'yielded', ['time_to_yield']],
    ['ignores it', { overlap: 'ignore' }, 'kept_talking', ['talk_over', 'time_to_yield']],
    ['stops, then comes back over the caller', { overlap: 'resume' }, 'resumed', ['talk_over']],
  ])('on an agent that %s', async (_, agent, outcome, failed) => {
    const call = await callResult({ chaos: [BARGE_IN] }, agent);
    expect(call.disturbances).toMatchObject([{ landed: true, outcome }]);
    expect(failedChecks(call)).toEqual(failed);
  });

  it('does not take a pause between sentences for a stop', async () => {
    const agent = { overlap: 'ignore', replies: [withPause(speech(1.1), 0.6, speech(3))] };
    const call = await callResult({ chaos: [BARGE_IN] }, agent);
    expect(call.disturbances[0]).toMatchObject({ outcome: 'kept_talking', yield_s: expect.closeTo(3.9, 1) });
  });

  it('has not landed when it meets the natural end of a reply', async () => {
    const call = await callResult({ chaos: [BARGE_IN] }, { replies: [speech(1.2)], yieldsS: [9] });
    expect(call).toMatchObject({ verdict: 'not_run', disturbances: [{ landed: false, yield_s: null }] });
  });

  it('has not landed on a sharp end that had arrived before it began', async () => {
    const agent = { pacing: 'burst', replies: [speech(1.2, { fadeS: 0 })], yieldsS: [9] };
    expect((await callResult({ chaos: [BARGE_IN] }, agent)).disturbances[0].landed).toBe(false);
  });

  it('has not landed on a sharp end that an undisturbed call has too', async () => {
    const agent = { replies: [speech(1.2, { fadeS: 0 })], yieldsS: [9] };
    const disturbed = await simulate(makePlan({ chaos: [BARGE_IN] }), agent);
    const clean = await simulate(makePlan({ scenario: 'clean' }), agent);
    expect(judge(disturbed, clean).calls[0].disturbances[0].landed).toBe(false);
  });

  it.each([
    ['had more to say', [withPause(speech(1.1), 0.4, speech(2))], 'pass'],
    ['had finished', [speech(1.1)], 'not_run'],
  ])(
    'is settled by a control call when the agent stopped at the end of a phrase and %s',
    async (_, replies, verdict) => {
      const [agent, options] = [{ replies, yieldsS: [0.45] }, { recognize: fromTheStart }];
      const disturbed = await simulate(makePlan({ chaos: [BARGE_IN] }), agent, options);
      const [controlPlan] = ledgerOf(disturbed).controlPlans();
      expect(controlPlan).toMatchObject({
        id: 'test--control1',
        chaos: [],
        script: [{ say: 'Book a table' }],
      });
      const results = judge(disturbed, await simulate(controlPlan, agent, options));
      expect(results).toMatchObject({
        verdict,
        calls: [{ id: 'test--t1' }],
        notices: [expect.stringContaining('test--control')],
      });
    },
  );

  it('is not passed because the agent happened to pause for it, as it does when left alone', async () => {
    const agent = { overlap: 'ignore', replies: [withPause(speech(1.1), 0.9, speech(3))] };
    const chaos = [{ ...BARGE_IN, say: 'Wait' }];
    const options = { recognize: fromTheStart };
    const disturbed = await simulate(makePlan({ chaos }), agent, options);
    const clean = await simulate(makePlan({ scenario: 'clean' }), agent, options);
    expect(judge(disturbed).verdict).toBe('not_run');
    expect(failedChecks(judge(disturbed, clean).calls[0])).toEqual(['time_to_yield']);
  });

  it('is settled by a control call in which the recogniser splits a word differently', async () => {
    const agent = { replies: [withPause(speech(1.1), 0.4, speech(2))], yieldsS: [0.45] };
    const recognize = ({ length }) =>
      length < 24_000 ? 'Login in correct sorry.' : 'Login incorrect, sorry, try again.';
    const disturbed = await simulate(makePlan({ chaos: [BARGE_IN] }), agent, { recognize });
    const clean = await simulate(makePlan({ scenario: 'clean' }), agent, { recognize });
    expect([judge(disturbed).verdict, judge(disturbed, clean).verdict]).toEqual(['not_run', 'pass']);
  });

  it("is not failed because another call's barge-in, just after that reply, got the same answer", async () => {
    const [agent, options] = [{ replies: [speech(2)], yieldsS: [9] }, { recognize: fromTheStart }];
    const at = (scenario, trigger) =>
      simulate(makePlan({ scenario, chaos: [{ ...BARGE_IN, ...trigger }] }), agent, options);
    const atEnd = await at('end', { after_s: 1.9, at_edge: true });
    const after = await at('after', { on: 'agent_pause', turn: 1, after_s: 0.1 });
    expect(failedChecks(judge(atEnd, after).calls[0])).toEqual([]);
  });

  it('is timed to the real stop, not to a usual pause that came just before it', async () => {
    const agent = { replies: [withPause(speech(1.1), 0.7, speech(3))], yieldsS: [1.1] };
    const options = { recognize: (samples) => (samples.length < 4000 ? 'What?' : fromTheStart(samples)) };
    const disturbed = await simulate(makePlan({ chaos: [BARGE_IN] }), agent, options);
    const clean = await simulate(makePlan({ scenario: 'clean' }), agent, options);
    expect(judge(disturbed, clean).calls[0].disturbances[0].yield_s).toBeCloseTo(1.1, 2);
  });

  it('is not_run when its turn never comes, but a failure outranks that', async () => {
    const chaos = [{ ...BARGE_IN, turn: 9 }];
    expect(await callResult({ chaos })).toMatchObject({
      verdict: 'not_run',
      disturbances: [{ at_s: null, landed: false }],
    });
    expect((await callResult({ chaos }, { latenciesS: [2] })).verdict).toBe('fail');
  });

  it('on every turn still lets the script finish', async () => {
    const call = await callResult({ chaos: [{ ...BARGE_IN, turn: undefined, every: 1 }] });
    expect(call.speech.caller.map(({ kind }) => kind)).toEqual([
      'barge_in',
      'turn',
      'barge_in',
      'turn',
      'barge_in',
    ]);
  });

  it('counts replies alike with and without a greeting', async () => {
    const chaos = [{ ...BARGE_IN, on: 'agent_reply', turn: 1 }];
    for (const greeting of [speech(3), undefined]) {
      const call = await callResult({ chaos }, { greeting });
      expect(call.speech.caller.map(({ kind }) => kind)).toEqual(['turn', 'barge_in', 'turn']);
    }
  });
});

describe('a backchannel', () => {
  it.each([
    ['talks on', { overlap: 'ignore' }, 'kept_talking', []],
    ['pauses briefly', { overlap: 'resume', resumeAfterS: 0.8 }, 'resumed', []],
    ['pauses for long', { overlap: 'resume', resumeAfterS: 2 }, 'resumed', ['false_yield']],
    ['stops', { overlap: 'stop' }, 'stopped', ['false_yield']],
    ['clears its queue', { overlap: 'stop', pacing: 'burst' }, 'stopped', ['false_yield']],
    [
      'takes a long breath',
      { overlap: 'ignore', replies: [withPause(speech(1.4), 1.3, speech(2))] },
      'kept_talking',
      [],
    ],
    ['ends its reply soon after', { overlap: 'ignore', replies: [speech(1.9)] }, 'kept_talking', []],
  ])('on an agent that %s', async (_, agent, outcome, failed) => {
    const call = await callResult({ chaos: [BACKCHANNEL] }, agent);
    expect(call.disturbances).toMatchObject([{ landed: true, outcome }]);
    expect(failedChecks(call)).toEqual(failed);
    expect(call.metrics.talk_over_ratio).toBe(0);
  });

  it('fails an agent that stops for it late', async () => {
    const agent = { overlap: 'stop', pacing: 'burst', replies: [speech(7)], yieldsS: [1.8] };
    expect(failedChecks(await callResult({ chaos: [BACKCHANNEL] }, agent))).toEqual(['false_yield']);
  });

  it('fails an agent that drops its reply to answer it, however fast', async () => {
    const call = await callResult(
      { chaos: [BACKCHANNEL] },
      { pacing: 'burst', replies: [speech(6), speech(1)] },
    );
    expect(call.disturbances[0].outcome).toBe('stopped');
    expect(failedChecks(call)).toEqual(['false_yield']);
  });

  it('tells a new reply from the rest of the old one, when the agent always says the same', async () => {
    const verdictWhenItGoesOnWith = async (text) => {
      const recognize = (samples) =>
        Math.abs(samples.length / 16_000 - 2.7) < 0.1 ? text : fromTheStart(samples);
      const call = (options) => simulate(makePlan(options), { overlap: 'resume' }, { recognize });
      const controls = [await call({ scenario: 'a' }), await call({ scenario: 'b' })];
      return judge(await call({ chaos: [BACKCHANNEL] }), ...controls).calls[0].verdict;
    };
    expect(await verdictWhenItGoesOnWith('free at seven or at nine.')).toBe('pass');
    expect(await verdictWhenItGoesOnWith('Sorry, I did not catch that.')).toBe('fail');
  });

  it.each([
    ['had more to say', [withPause(CUT_SHORT, 0.3, speech(3))], {}, ['false_yield']],
    ['had finished', [CUT_SHORT], {}, []],
    [
      'had more to say, and is slow too',
      [withPause(CUT_SHORT, 0.3, speech(3))],
      { latenciesS: [2] },
      ['false_yield', 'response_latency'],
    ],
  ])(
    'is settled by a control call when the agent falls silent soon after it and %s',
    async (_, replies, more, failed) => {
      const options = { recognize: fromTheStart };
      const disturbed = await simulate(
        makePlan({ chaos: [BACKCHANNEL] }),
        { overlap: 'ignore', replies: [CUT_SHORT], ...more },
        options,
      );
      expect(judge(disturbed).calls[0].disturbances[0].outcome).toBe('kept_talking');
      const [controlPlan] = ledgerOf(disturbed).controlPlans();
      const control = await simulate(controlPlan, { replies, ...more }, options);
      expect(failedChecks(judge(disturbed, control).scenarios[0])).toEqual(failed);
    },
  );

  it('has not landed when the agent drops only the last instant of what it had sent', async () => {
    const verdictOn = async (reply, pacing) =>
      (
        await callResult(
          { chaos: [BACKCHANNEL] },
          { replies: [reply], pacing, overlap: 'stop', yieldsS: [0.3] },
        )
      ).verdict;
    expect(await verdictOn(speech(1.42, { fadeS: 0 }), 'burst')).toBe('not_run');
    expect([await verdictOn(speech(2), 'burst'), await verdictOn(speech(4), 'paced')]).toEqual([
      'fail',
      'fail',
    ]);
  });

  it('knows a misheard rest by its length, with the pauses in it', async () => {
    const agent = { overlap: 'resume', resumeAfterS: 0.6, replies: [withPause(speech(2), 0.4, speech(1))] };
    const recognize = (samples) =>
      Math.abs(samples.length / 16_000 - 2.1) < 0.08 ? 'Oz is late tonight.' : fromTheStart(samples);
    const call = (options) =>
      simulate(makePlan(options), { ...agent, pacing: 'burst', yieldsS: [0.3] }, { recognize });
    const controls = [await call({ scenario: 'a' }), await call({ scenario: 'b' })];
    const [result] = judge(await call({ chaos: [BACKCHANNEL] }), ...controls).calls;
    expect(result.speech.agent[2].text).toMatch(/^Oz/);
    expect(result.disturbances[0].outcome).toBe('resumed');
  });

  it('needs no control call when the reply dies away', async () => {
    const agent = { overlap: 'ignore', replies: [speech(1.9)] };
    const record = await simulate(makePlan({ chaos: [BACKCHANNEL] }), agent, { recognize: fromTheStart });
    expect([judge(record).verdict, ledgerOf(record).controlPlans()]).toEqual(['pass', []]);
  });

  it('fails an agent that starts again, however soon', async () => {
    const call = await callResult(
      { chaos: [BACKCHANNEL] },
      { overlap: 'restart', resumeAfterS: 0.3 },
      { recognize: fromTheStart },
    );
    expect(call.disturbances[0].outcome).toBe('restarted');
    expect(failedChecks(call)).toEqual(['false_yield']);
  });

  it('does not take a whole sentence said twice for a restart', async () => {
    const agent = { overlap: 'ignore', replies: [withPause(speech(2.2), 0.7, speech(2.2))] };
    const call = await callResult({ chaos: [BACKCHANNEL] }, agent, { recognize: fromTheStart });
    expect([call.disturbances[0].outcome, failedChecks(call)]).toEqual(['kept_talking', ['repeated_speech']]);
  });

  it('does not hold a sharp end against an agent that clips all it says', async () => {
    const agent = {
      overlap: 'ignore',
      greeting: speech(2, { fadeS: 0 }),
      replies: [speech(1.9, { fadeS: 0 })],
    };
    expect((await callResult({ chaos: [BACKCHANNEL] }, agent)).verdict).toBe('pass');
  });

  it('takes an unfinished sentence as evidence of a soft stop', async () => {
    const agent = { overlap: 'ignore', replies: [speech(1.5)] };
    const call = await callResult({ chaos: [BACKCHANNEL] }, agent, { recognize: () => 'I have booked the' });
    expect(failedChecks(call)).toEqual(['false_yield']);
  });

  it('is not blamed for the stop that a barge-in causes just after it', async () => {
    const agent = (clock, line) => {
      line.audio(speech(6));
      clock.at(2100, () => line.clear());
      clock.at(4500, () => line.audio(speech(1)));
      return { hear() {} };
    };
    const chaos = [
      { ...BACKCHANNEL, turn: 1 },
      { ...BARGE_IN, turn: 1, after_s: 1.8 },
    ];
    const call = await callResult({ chaos, script: ['Bye'] }, agent);
    expect(call.disturbances.map(({ outcome }) => outcome)).toEqual(['kept_talking', 'yielded']);
  });
});

describe("a scenario's trials", () => {
  const trials = (agents, options) =>
    Promise.all(agents.map((agent, i) => simulate(makePlan({ ...options, trial: i + 1 }), agent)));

  it('are held to the limit together, by nearest rank', async () => {
    const oneSlow = { latenciesS: [2, 0.7] };
    const twenty = judge(...(await trials([oneSlow, ...Array(9).fill({})])));
    expect(twenty.calls[0].verdict).toBe('fail');
    expect(twenty).toMatchObject({
      exit_code: 0,
      scenarios: [{ metrics: { response_latency_max_s: expect.closeTo(2, 2) } }],
    });
    expect(judge(...(await trials([oneSlow, ...Array(8).fill({})]))).exit_code).toBe(1);
  });

  it('do not pass while one of them could not be placed, and fail if another failed', async () => {
    const refused = (_, line) => {
      line.end({ reason: 'connection_lost', detail: 'It broke.' });
      return { hear() {} };
    };
    expect(judge(...(await trials([{}, refused])))).toMatchObject({
      exit_code: 2,
      scenarios: [{ reason: 'It broke.' }],
    });
    expect(judge(...(await trials([{ latenciesS: [2] }, refused]))).exit_code).toBe(1);
  });

  it('have tested a disturbance that landed in one of them', async () => {
    const results = judge(...(await trials([{}, { replies: [speech(0.5)] }], { chaos: [BARGE_IN] })));
    expect(results.calls.map(({ verdict }) => verdict)).toEqual(['pass', 'not_run']);
    expect(results.verdict).toBe('pass');
  });
});
