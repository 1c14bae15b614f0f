import type { Clock } from '../core/clock.ts';

/** The clock wakes this often while it has work, so that it knows when it was last able to run. */
const HEARTBEAT_MS = 2;
const STALL_MS = 8;

/** One timer for every call in the process. Deadlines are absolute, so lateness never adds up. */
export class RealClock implements Clock {
  private readonly tasks: { deadlineMs: number; run: () => void }[] = [];
  private running = false;
  private awakeAtMs = 0;

  nowMs(): number {
    return performance.now();
  }

  at(deadlineMs: number, run: () => void): void {
    const before = this.tasks.findLastIndex((task) => task.deadlineMs <= deadlineMs);
    this.tasks.splice(before + 1, 0, { deadlineMs, run });
    if (this.running) return;
    this.running = true;
    this.sleep();
  }

  stalledMs(): number {
    const asleepMs = this.nowMs() - this.awakeAtMs;
    return this.running && asleepMs > STALL_MS ? asleepMs : 0;
  }

  private sleep(): void {
    this.awakeAtMs = this.nowMs();
    const waitMs = Math.min(HEARTBEAT_MS, this.tasks[0]!.deadlineMs - this.awakeAtMs);
    // Sockets are read between a timer and its immediate, so a frame sees all the audio that came before it.
    setTimeout(() => setImmediate(() => this.wake()), Math.max(1, waitMs));
  }

  private wake(): void {
    while (this.tasks[0] && this.tasks[0].deadlineMs <= this.nowMs()) this.tasks.shift()!.run();
    this.running = this.tasks.length > 0;
    if (this.running) this.sleep();
  }
}
