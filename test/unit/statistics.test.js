import { describe, expect, it } from 'vitest';
import { withRegressions } from '../../src/analysis/regression.ts';
import { baselineFrom } from '../../src/analysis/statistics/measures.ts';
import { quantileRange } from '../../src/analysis/statistics/ranges.ts';
import { trendOf } from '../../src/analysis/statistics/trend.ts';
import { between, randomStream } from '../../src/core/random.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const shareOf = (count, holds) => times(count, holds).filter(Boolean).length / count;

function run(
  random,
  { trials = 5, scenarios = 1, extraS = 0, spreadS = 0.2, perCallS = 0, metrics = () => ({}) } = {},
) {
  return times(scenarios, (index) => {
    const id = `s${index}`;
    const calls = times(trials, (trial) => {
      const fastestS = 0.6 + extraS + between(random, 0, perCallS);
      const replies = times(4, (turn) => ({ at_s: turn, latency_s: fastestS + between(random, 0, spreadS) }));
      const transport = { name: 'websocket' };
      return {
        id: `${id}--t${trial + 1}`,
        scenario: id,
        transport,
        duration_s: 9,
        replies,
        disturbances: [],
        metrics: { unanswered_turns: 0, ...metrics(trial) },
      };
    });
    return { scenario: { id, verdict: 'pass', findings: [] }, calls };
  });
}

function compare(seed, before, after, min_effect = {}) {
  const random = randomStream('regression', seed);
  const saved = run(random, before);
  const baseline = baselineFrom('main', {
    scenarios: saved.map(({ scenario }) => scenario),
    calls: saved.flatMap(({ calls }) => calls),
  });
  return withRegressions(run(random, { ...before, ...after }), { ...baseline, min_effect });
}

const fails = (...args) => compare(...args).some(({ verdict }) => verdict === 'fail');

describe('against a baseline', () => {
  it('150 ms more fails 5 trials nearly always, and no change never', () => {
    expect(shareOf(1000, (seed) => fails(seed, {}, { extraS: 0.15 }))).toBeGreaterThan(0.99);
    expect(shareOf(1000, (seed) => fails(seed, {}, {}))).toBe(0);
  });

  it('a noisy agent is seldom blamed, however many scenarios it has', () => {
    const noisy = { scenarios: 20, spreadS: 1, perCallS: 1 };
    expect(shareOf(200, (seed) => fails(seed, noisy, {}))).toBeLessThan(0.03);
  });

  it('a faster agent, or a change under min_effect, passes', () => {
    expect(fails(1, {}, { extraS: -0.3 })).toBe(false);
    expect(fails(1, {}, { extraS: 0.15 }, { response_latency_p95_s: 0.3 })).toBe(false);
  });

  it('one call a side is a doubt, unless several scenarios show the same', () => {
    expect(compare(1, { trials: 1 }, { extraS: 0.4 })).toMatchObject([{ verdict: 'review' }]);
    expect(compare(1, { trials: 1, scenarios: 4 }, { extraS: 0.4 }).map(({ verdict }) => verdict)).toEqual(
      Array(4).fill('fail'),
    );
  });

  it('a rate that falls fails only with enough calls', () => {
    const rate = (value) => ({ metrics: () => ({ task_success_rate: value }) });
    expect([2, 10].map((trials) => fails(1, { trials, spreadS: 0, ...rate(1) }, rate(0)))).toEqual([
      false,
      true,
    ]);
  });

  it('says what changed, and by how much', () => {
    const [{ findings, changes }] = compare(1, {}, { extraS: 0.15 });
    expect(findings[0].message).toMatch(
      /Mean reply latency went from 0.\d\d s in the baseline "main" to 0.\d\d s \(5 calls against 5, 95% range/,
    );
    expect([changes[0].range.low < 0.15, changes[0].range.high > 0.15]).toEqual([true, true]);
  });

  it('a voice that has shifted as a wrong sample rate would is for review', () => {
    const voice = (voice_pitch_hz) => ({ metrics: () => ({ voice_pitch_hz }) });
    expect(compare(1, voice(200), voice(218))).toMatchObject([{ verdict: 'review' }]);
  });
});

describe('a 95% range', () => {
  it.each([
    ['vary on their own', 1, 0],
    ['are alike within a call', 0.01, 1],
  ])('holds the true median 95 times in 100 when replies %s', (_, spreadS, perCallS) => {
    const holds = (seed) => {
      const [{ calls }] = run(randomStream('range', seed), { trials: 10, spreadS, perCallS });
      const { low, high } = quantileRange(
        calls.map(({ replies }) => replies.map(({ latency_s }) => latency_s)),
        0.5,
      );
      const medianS = 0.6 + (spreadS + perCallS) / 2;
      return (low ?? 0) <= medianS && medianS <= (high ?? 9);
    };
    expect(shareOf(500, holds)).toBeGreaterThanOrEqual(0.95);
  });

  it('has no upper end for a p95 of few values', () => {
    expect(
      quantileRange(
        times(5, (call) => times(4, (turn) => call + turn / 4)),
        0.95,
      ),
    ).toMatchObject({ high: null });
  });
});

it('a trend is not made by one slow reply', () => {
  expect(trendOf([0.7, 0.7, 0.7, 0.7, 0.7, 3]).rise).toBe(0);
  expect(trendOf([0.5, 0.7, 0.9, 1.1, 1.3, 1.5])).toEqual({
    rise: expect.closeTo(1),
    chance: expect.closeTo(0),
  });
});
