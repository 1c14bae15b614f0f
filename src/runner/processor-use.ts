import { cpus } from 'node:os';

const WINDOW_MS = 400;
/** Our own niced workers get a share too, so the machine is full well before this reaches 1. */
const FULL_SHARE = 0.6;

function timesNow(): { busyMs: number; allMs: number } {
  const times = cpus().map((core) => core.times);
  const busyMs = times.reduce((sum, { user, sys, irq }) => sum + user + sys + irq, 0);
  return { busyMs, allMs: times.reduce((sum, { idle, nice }) => sum + idle + nice, busyMs) };
}

/**
 * How much of the machine is taken by work that will not give way. On a full machine a jitter buffer in some other
 * process grows before any frame of ours is late.
 */
export class ProcessorUse {
  private last = { atMs: performance.now(), ...timesNow(), isFull: false };

  isFull(): boolean {
    const { last } = this;
    const atMs = performance.now();
    if (atMs - last.atMs < WINDOW_MS) return last.isFull;
    const times = timesNow();
    this.last = {
      atMs,
      ...times,
      isFull: times.busyMs - last.busyMs > FULL_SHARE * (times.allMs - last.allMs),
    };
    return this.last.isFull;
  }
}
