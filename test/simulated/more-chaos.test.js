import { describe, expect, it } from 'vitest';
import { meanPower, powerToDb } from '../../src/audio/level.ts';
import { toInt16 } from '../../src/audio/pcm.ts';
import { phoneLine } from '../../src/audio/phone-line.ts';
import { failedChecks } from '../support/cli.js';
import { callResult, hearing, judge, makePlan, simulate, speech } from '../support/simulate.js';

const kindsIn = ({ speech: { caller } }) => caller.map(({ kind }) => kind);
const levelDb = (samples) => powerToDb(meanPower(samples));
const MORE_WORDS = { type: 'barge_in', say: 'For Saturday' };

describe('an anchor', () => {
  it('at connect comes before a late greeting, and the agent must still answer', async () => {
    const chaos = [{ ...MORE_WORDS, on: 'connect' }];
    const call = await callResult({ chaos }, { greeting: undefined });
    expect(call).toMatchObject({
      verdict: 'pass',
      disturbances: [{ landed: true, at_s: 0.3, outcome: null }],
    });
    expect(
      failedChecks(await callResult({ chaos }, { greeting: undefined, latenciesS: [null, 0.7, 0.7, 0.7] })),
    ).toEqual(['dead_air']);
  });

  it('at the greeting is on that, and on nothing else', async () => {
    const chaos = [{ ...MORE_WORDS, on: 'greeting', after_s: 0.5 }];
    expect((await callResult({ chaos })).disturbances).toMatchObject([
      { at_s: expect.closeTo(0.5, 1), outcome: 'yielded' },
    ]);
    expect((await callResult({ chaos }, { greeting: undefined })).verdict).toBe('not_run');
  });

  it('in the thinking gap extends the turn, and leaves the reply its number', async () => {
    const chaos = [
      { ...MORE_WORDS, on: 'thinking_gap', turn: 1 },
      { type: 'backchannel', on: 'agent_reply', turn: 1 },
    ];
    const call = await callResult({ chaos }, { overlap: 'ignore' });
    expect([call.verdict, kindsIn(call)]).toEqual(['pass', ['turn', 'barge_in', 'backchannel', 'turn']]);
    expect(call.speech.caller[1].start_s - call.speech.caller[0].end_s).toBeCloseTo(0.3, 2);
    expect(call.replies.map(({ latency_s }) => latency_s)).toEqual([
      expect.closeTo(0.7, 2),
      expect.closeTo(0.7, 2),
    ]);
  });

  it('in the thinking gap has not landed if the agent was quicker', async () => {
    const call = await callResult({ chaos: [{ ...MORE_WORDS, on: 'thinking_gap', turn: 1, after_s: 1 }] });
    expect(call).toMatchObject({ verdict: 'not_run', disturbances: [{ landed: false }] });
  });

  it('with `times` and a range acts that often, as the seed says', async () => {
    const chaos = [{ ...MORE_WORDS, on: 'agent_reply', times: 2, after_s: [1, 2.5] }];
    const offsetsOf = async (trial) => {
      const { events } = await simulate(makePlan({ chaos, trial, script: Array(6).fill('Go on') }));
      return events.flatMap(({ offset_s }) => offset_s ?? []);
    };
    const [first, again, other] = [await offsetsOf(1), await offsetsOf(1), await offsetsOf(2)];
    expect([first.length, other.length, again]).toEqual([2, 2, first]);
    expect(other).not.toEqual(first);
    expect([...first, ...other].every((offsetS) => offsetS >= 1 && offsetS <= 2.5)).toBe(true);
  });
});

describe('a cough', () => {
  it('in the thinking gap is not charged as latency, but a reply that it cancels is dead air', async () => {
    const chaos = [{ type: 'cough', on: 'thinking_gap', turn: 1 }];
    expect((await callResult({ chaos })).replies[0].latency_s).toBeCloseTo(0.7, 2);
    const { findings } = await callResult({ chaos }, { latenciesS: [null, 0.7, 0.7] });
    expect(findings).toMatchObject([
      { check: 'dead_air', usual_cause: expect.stringContaining('cancels the pending reply') },
    ]);
  });

  it('over a reply must not end it', async () => {
    const chaos = [{ type: 'cough', turn: 2 }];
    expect((await callResult({ chaos }, { overlap: 'resume', resumeAfterS: 1.2 })).verdict).toBe('pass');
    expect(failedChecks(await callResult({ chaos }, { overlap: 'stop' }))).toEqual(['false_yield']);
  });
});

describe('the line', () => {
  it("echoes the agent's own audio, as late and as soft as asked", async () => {
    const chaos = [{ type: 'echo', delay_ms: 250, level_db: -20 }];
    const { left, right } = await simulate(makePlan({ chaos }), { threshold: 2000 });
    const errors = right.subarray(0, 32_000).map((sample, i) => Math.abs(left[i + 4000] - sample / 10));
    expect(Math.max(...errors)).toBeLessThanOrEqual(1);
  });

  it("changes the caller's level", async () => {
    const [plain, quiet] = [
      await simulate(makePlan()),
      await simulate(makePlan({ chaos: [{ type: 'volume', gain_db: -12 }] })),
    ];
    expect(levelDb(quiet.left) - levelDb(plain.left)).toBeCloseTo(-12, 0);
  });

  it.each([
    [100, -15],
    [1000, 0],
    [3000, 0],
    [5000, -40],
  ])('of a phone passes %i Hz at %i dB or so', (hz, gainDb) => {
    const tone = new Float32Array(16_000).map((_, i) => 0.3 * Math.sin((2 * Math.PI * hz * i) / 16_000));
    const before = levelDb(toInt16(tone));
    phoneLine()(tone);
    const changeDb = levelDb(toInt16(tone).subarray(1000)) - before;
    expect(gainDb === 0 ? Math.abs(changeDb) < 1.5 : changeDb < gainDb).toBe(true);
  });

  it('sends no frame in an outage, which begins in the last word and is never held against the agent', async () => {
    const record = await simulate(makePlan({ chaos: [{ type: 'outage', turn: 1, duration_s: 2 }] }), {
      latenciesS: [2.6, 0.7],
    });
    const gapsMs = record.sent.slice(1).map(({ atMs }, i) => atMs - record.sent[i].atMs);
    const [call] = judge(record).calls;
    expect(gapsMs.filter((gapMs) => gapMs > 21)).toEqual([2020]);
    expect(call.speech.caller[0].end_s - call.disturbances[0].at_s).toBeCloseTo(0.1, 1);
    expect(call.verdict).toBe('pass');
  });

  it('in a long outage shows an agent that waits for frames', async () => {
    const call = await callResult(
      { chaos: [{ type: 'outage', turn: 1, duration_s: 8 }] },
      { latenciesS: [null, 0.7, 0.7] },
    );
    expect(call.findings).toMatchObject([
      { check: 'dead_air', usual_cause: expect.stringContaining('frames') },
    ]);
    expect(call.speech.caller[1].start_s).toBeGreaterThanOrEqual(call.disturbances[0].end_s);
  });
});

describe('a script', () => {
  const [ASKS_SIZE, ASKS_DAY, FILLER] = [speech(2.5), speech(3.5), speech(1.5)];
  const recognize = hearing(
    [ASKS_SIZE, 'For how many people?'],
    [ASKS_DAY, 'Which day?'],
    [FILLER, 'Let me check that.'],
  );
  const live = { recognize, isLive: true };
  const saidIn = ({ speech: { caller } }) => caller.map(({ text }) => text);

  it.each([
    [ASKS_SIZE, ['Book', 'For two', 'Bye']],
    [ASKS_DAY, ['Book', 'Monday', 'Bye']],
  ])('branches on what the agent said', async (reply, said) => {
    const plan = {
      script: ['Book', 'For two', 'Monday', 'Bye'],
      branches: [{ says: 'how many', first_line: 2, else_line: 3, end_line: 4 }],
    };
    const call = await callResult(plan, { replies: [reply] }, live);
    expect([call.verdict, saidIn(call)]).toEqual(['pass', said]);
  });

  it('holds a line until the words come, or until its time is up', async () => {
    const script = ['Book', { say: 'Monday', wait_for: { says: 'which day', timeout_s: 6 } }];
    const waitedIn = async (agent) =>
      (await simulate(makePlan({ script }), agent, live)).events.find(({ type }) => type === 'caller_waited');
    const late = (clock, line) => {
      for (const [atMs, clip] of [
        [0, speech(1)],
        [4000, ASKS_SIZE],
        [10_000, ASKS_DAY],
      ])
        clock.at(atMs, () => line.audio(clip));
      return { hear() {} };
    };
    expect(await waitedIn(late)).toMatchObject({ heard: true, end_s: expect.closeTo(14.9, 0) });
    expect(await waitedIn({ replies: [ASKS_SIZE] })).toMatchObject({ heard: false });
  });

  it('waits for the result after "let me check", and finds dead air if none comes', async () => {
    const call = await callResult(
      { script: ['Any parking', 'Bye'] },
      { replies: [FILLER, ASKS_DAY, ASKS_DAY] },
      live,
    );
    expect(kindsIn(call)).toEqual(['turn', 'probe', 'turn']);
    expect(call.findings).toMatchObject([
      { check: 'dead_air', message: expect.stringContaining('its own "Let me check that."') },
    ]);
  });

  it('has its words recognised once, while the call runs, and again only if that cut them short', async () => {
    let count = 0;
    const { heard } = await simulate(
      makePlan(),
      { greeting: undefined },
      { isLive: true, recognize: () => `Reply ${++count}.` },
    );
    // The live tracker has no floor yet in a call's first speech, so it misses that one's soft end.
    expect(heard.stretches.map(({ text }) => text)).toEqual(['Reply 3.', 'Reply 2.']);
    expect(count).toBe(3);
  });
});
