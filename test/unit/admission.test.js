import { afterEach, describe, expect, it, vi } from 'vitest';
import { Lateness } from '../../src/call/lateness.ts';
import { Allowance } from '../../src/runner/allowance.ts';
import { concurrencyOf } from '../../src/runner/concurrency.ts';
import { Switchboard } from '../../src/runner/switchboard.ts';
import { makePlan } from '../support/simulate.js';

vi.mock('node:timers/promises', () => ({
  setTimeout: (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs)),
}));
afterEach(() => vi.useRealTimers());

const targetWith = (concurrency) => ({ transport: 'websocket', url: 'ws://agent', concurrency });

it.each([
  ['a few by default', undefined, {}, 4],
  ["the config's number", undefined, { configured: 9 }, 9],
  ["its own limit, over the config's", 50, { configured: 9 }, 50],
  ['fewer, if asked', 50, { asked: 3 }, 3],
  ['no more than its limit, whatever is asked', 2, { asked: 100 }, 2],
])('a target gets %s', (_, limit, wishes, count) => {
  expect(concurrencyOf(targetWith(limit), wishes)).toBe(count);
});

describe('the switchboard', () => {
  /** Each call lasts 10 s. Resolves to who was up at each dial. */
  async function dialled(targets, isStrained = () => false, signal = new AbortController().signal) {
    vi.useFakeTimers({ now: 0 });
    const [live, dials] = [[], []];
    const pace = { concurrencyOf: (target) => concurrencyOf(target, {}) };
    const calls = targets.map((target) => ({ target }));
    const done = new Switchboard(isStrained, signal).placeAll(calls, pace, async ({ target }) => {
      live.push(target);
      dials.push({
        atMs: Date.now(),
        all: live.length,
        own: live.filter((one) => one === target).length,
        target,
      });
      await new Promise((resolve) => setTimeout(resolve, 10_000));
      live.splice(live.indexOf(target), 1);
    });
    await Promise.all([done, vi.runAllTimersAsync()]);
    return dials;
  }
  const most = (dials, count) => Math.max(...dials.map((dial) => dial[count]));

  it('keeps each target to its limit, and lets no small one hold up a large one', async () => {
    const [small, large] = [targetWith(1), targetWith(8)];
    const dials = await dialled([...Array(3).fill(small), ...Array(20).fill(large)]);
    const to = (target) => dials.filter((dial) => dial.target === target);
    expect([dials.length, most(to(small), 'own'), most(dials, 'all')]).toEqual([23, 1, 8]);
    expect(to(large)[6].atMs).toBeLessThan(1000);
  });

  it('admits no more while our frames are late, and goes on when they are not', async () => {
    const dials = await dialled(Array(30).fill(targetWith(30)), () => Date.now() > 100 && Date.now() < 5000);
    expect(dials.filter(({ atMs }) => atMs > 100 && atMs < 5000)).toEqual([]);
    expect(most(dials, 'all')).toBe(30);
  });

  it('still places the usual few on a machine that is always late', async () => {
    const dials = await dialled(Array(12).fill(targetWith(12)), () => true);
    expect([dials.length, most(dials, 'all')]).toEqual([12, 4]);
  });

  it('dials nothing once the run is stopped', async () => {
    expect(await dialled([targetWith(2)], undefined, AbortSignal.abort())).toEqual([]);
  });
});

it('takes lateness to be rising when over 1% of recent frames are late, and forgets it', () => {
  const lateness = new Lateness();
  for (let frame = 0; frame < 1000; frame++) lateness.add(frame % 200 === 0 ? 30 : 2, frame / 2);
  expect(lateness.isRising(500)).toBe(false);
  for (let frame = 0; frame < 10; frame++) lateness.add(15, 600);
  expect([lateness.isRising(700), lateness.isRising(3000)]).toEqual([true, false]);
});

describe('the allowance of words and report audio', () => {
  const [plain, withFact] = [makePlan(), makePlan({ expect: { facts: [{ kind: 'code', value: 'A1' }] } })];

  it('covers calls until too many wait for it, and again when they are done', () => {
    const allowance = new Allowance(false, 2);
    const shares = Array.from({ length: 25 }, () => allowance.take(plain, 4));
    expect(shares.map(({ hearsAll }) => hearsAll)).toEqual([
      ...Array(20).fill(true),
      ...Array(5).fill(false),
    ]);
    shares[0].release();
    expect(allowance.take(plain, 4)).toMatchObject({ hearsAll: true, encodes: true });
  });

  it('leaves a full machine to its calls, but never the words that a check reads', () => {
    expect(new Allowance(false, 2).take(plain, 200)).toMatchObject({ hearsAll: false, encodes: false });
    expect(new Allowance(false, 2).take(withFact, 200)).toMatchObject({ hearsAll: true, encodes: false });
    expect(new Allowance(true, 2).take(plain, 200).hearsAll).toBe(true);
  });
});
