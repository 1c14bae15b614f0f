import { expect, it } from 'vitest';
import { RealClock } from '../../src/call/real-clock.ts';

/** It runs on the real event loop, but its time passes only as a test says. */
class BusyClock extends RealClock {
  timeMs = 0;

  nowMs() {
    return this.timeMs;
  }
}

it('lets sockets be read while frames fall due as fast as they are sent, and says how late', async () => {
  const clock = new BusyClock();
  const reads = [];
  await new Promise((resolve) => {
    const frame = (number) => {
      clock.timeMs += 20;
      if (number === 5) return resolve();
      setImmediate(() => reads.push({ atMs: clock.nowMs(), stalledMs: clock.stalledMs() }));
      clock.at(clock.timeMs, () => frame(number + 1));
    };
    clock.at(0, () => frame(1));
  });
  expect(reads).toEqual([20, 40, 60, 80].map((atMs) => ({ atMs, stalledMs: 20 })));
});

it('forgets a stall once the sockets have been read after it, and counts no idle time as one', async () => {
  const clock = new BusyClock();
  const stalledAtNextWake = () => new Promise((resolve) => clock.at(0, () => resolve(clock.stalledMs())));
  clock.timeMs = 5000;
  expect(await stalledAtNextWake()).toBe(0);

  const seen = [];
  await new Promise((resolve) => {
    clock.at(0, () => {
      clock.timeMs += 100;
    });
    clock.at(0, () => {
      seen.push(clock.stalledMs());
      clock.timeMs += 4;
    });
    clock.at(0, () => resolve(seen.push(clock.stalledMs())));
  });
  expect(seen).toEqual([100, 0]);
});
