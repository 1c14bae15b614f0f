import { describe, expect, it } from 'vitest';
import { compareCalls } from '../../src/analysis/compare-calls.ts';
import { meanPower } from '../../src/audio/level.ts';
import { BED_NAMES } from '../../src/audio/noise-beds.ts';
import { packetLoss } from '../../src/chaos/packet-loss.ts';
import { randomStream } from '../../src/core/random.ts';
import { BARGE_IN, callResult, makePlan, simulate, speech, withPause } from '../support/simulate.js';

const [NOISE, LOSS, JITTER] = [
  { type: 'noise', bed: 'cafe' },
  { type: 'packet_loss', pct: 10 },
  { type: 'jitter', ms: 80 },
];
const DEAF_TO_NOISE = { threshold: 3000 };

const bytesOf = (samples) => Buffer.from(samples.buffer);
const effectOf = ({ events }, type) => events.find(({ chaos_type }) => chaos_type === type);

describe('seeds', () => {
  const call = (options) => simulate(makePlan({ chaos: [NOISE, LOSS, JITTER], ...options }), DEAF_TO_NOISE);

  it('give the same bytes at the same moments', async () => {
    const [first, second] = [await call(), await call()];
    expect(bytesOf(first.left).equals(bytesOf(second.left))).toBe(true);
    expect(first.sent.map(({ atMs }) => atMs)).toEqual(second.sent.map(({ atMs }) => atMs));
  });

  it.each([{ seed: 1 }, { trial: 2 }, { scenario: 'other' }])(
    'give other patterns with %o',
    async (change) => {
      const [first, second] = [await call(), await call(change)];
      expect(effectOf(second, 'packet_loss').lost_frames).not.toEqual(
        effectOf(first, 'packet_loss').lost_frames,
      );
      expect(effectOf(second, 'noise').bed_offset_s).not.toEqual(effectOf(first, 'noise').bed_offset_s);
    },
  );

  it('are not shifted by adding a disturbance', async () => {
    const [alone, together] = [await call({ chaos: [LOSS] }), await call()];
    const firstLosses = (record) => effectOf(record, 'packet_loss').lost_frames.slice(0, 40);
    expect(firstLosses(together)).toEqual(firstLosses(alone));
  });
});

it.each(BED_NAMES)('mixes %s noise in at its true SNR', async (bed) => {
  const chaos = [{ type: 'noise', bed, snr_db: 20 }];
  const [clean, noisy] = [
    await simulate(makePlan(), DEAF_TO_NOISE),
    await simulate(makePlan({ chaos }), DEAF_TO_NOISE),
  ];
  const { t_s, end_s } = clean.events.find(({ type }) => type === 'caller_speech');
  const speechPower = meanPower(clean.left, Math.round(t_s * 16_000), Math.round(end_s * 16_000));
  const noisePower = meanPower(
    noisy.left.subarray(0, 12 * 16_000).map((sample, i) => sample - clean.left[i]),
  );
  expect(Math.abs(10 * Math.log10(speechPower / noisePower) - 20)).toBeLessThan(0.1);
});

describe('packet loss', () => {
  it.each([
    [{ pct: 10 }, 22.2],
    [{ pct: 10, burst_ms: 200 }, 200],
    [{ pct: 80, burst_ms: 20 }, 80],
  ])('with %o loses that share in bursts of %d ms', (params, burstMs) => {
    const loss = packetLoss.start(packetLoss.schema.parse(params), { random: randomStream('loss') });
    const lost = Array.from({ length: 400_000 }, (_, frame) => loss.loses(frame));
    const lostCount = lost.filter(Boolean).length;
    const bursts = lost.filter((isLost, frame) => isLost && !lost[frame - 1]).length;
    expect((100 * lostCount) / lost.length / params.pct).toBeCloseTo(1, 1);
    expect((20 * lostCount) / bursts / burstMs).toBeCloseTo(1, 1);
  });

  it('sends a lost frame as silence, noise and all, and only inside its window', async () => {
    const record = await simulate(
      makePlan({ chaos: [{ ...LOSS, pct: 50, from_s: 1, to_s: 2 }, NOISE] }),
      DEAF_TO_NOISE,
    );
    const silent = record.sent.flatMap(({ frame }, number) =>
      frame.every((sample) => sample === 0) ? number : [],
    );
    expect(silent).toEqual(effectOf(record, 'packet_loss').lost_frames);
    expect(silent.length).toBeGreaterThan(10);
    expect(silent.every((number) => number >= 50 && number < 100)).toBe(true);
  });

  it('has not landed when its window lies past the end of the call', async () => {
    expect((await callResult({ chaos: [{ ...LOSS, from_s: 100 }] })).verdict).toBe('not_run');
  });
});

it('jitter holds frames up to its limit and releases them in order', async () => {
  const { sent, left } = await simulate(makePlan({ chaos: [NOISE, JITTER] }), DEAF_TO_NOISE);
  const heldMs = sent.map(({ atMs }, number) => atMs - number * 20);
  expect(Math.min(...heldMs)).toBeGreaterThanOrEqual(0);
  expect(Math.max(...heldMs)).toBe(80);
  const received = Buffer.concat(sent.map(({ frame }) => bytesOf(frame)));
  expect(received.equals(bytesOf(left).subarray(0, received.length))).toBe(true);
});

describe('a replay', () => {
  const plan = makePlan({ chaos: [BARGE_IN, { ...NOISE, snr_db: 30 }, LOSS, JITTER] });
  const compare = async (agent, replayPlan = plan) => {
    const [original, replay] = [
      await simulate(plan, DEAF_TO_NOISE),
      await simulate(replayPlan, { ...DEAF_TO_NOISE, ...agent }),
    ];
    return compareCalls(original.events, replay.events, 0.1);
  };

  it("is identical when only the agent's timing moves the anchors", async () => {
    expect(await compare({ latenciesS: [1.3], greeting: speech(3) })).toEqual({
      lines: undefined,
      disturbances: undefined,
    });
  });

  it.each([
    [{ hangUpAtTurn: 2 }, 'lines', /line 2 .* only in the original: in the replay, the agent hung up/],
    [{ latenciesS: [0.7, null, 0.7, 0.7] }, 'lines', /met dead air at .* only in the replay/],
    [{ replies: [speech(0.5)] }, 'disturbances', /on agent turn 2 is only in the original.*too short/],
    [
      { replies: [withPause(speech(0.7), 0.4, speech(3))] },
      'disturbances',
      /not 0.80 s: the agent was in a pause/,
    ],
  ])('names what the agent did differently (%#)', async (agent, part, message) => {
    expect((await compare(agent))[part]).toEqual({ side: 'agent', message: expect.stringMatching(message) });
  });

  it('lays another pattern at the door of Callback', async () => {
    expect((await compare({}, { ...plan, seed: 5 })).disturbances.side).toBe('callback');
  });
});
