import type { Clock } from '../core/clock.ts';

/** The clock wakes this often while it has work, so that it knows when it was last able to run. */
const HEARTBEAT_MS = 2;
const STALL_MS = 8;
/** With many calls, frames can fall due as fast as they are sent. Sockets must still be read. */
const LONGEST_WAKE_MS = 3;

/** One timer for every call in the process. Deadlines are absolute, so lateness never adds up. */
export class RealClock implements Clock {
  private readonly tasks: { deadlineMs: number; run: () => void }[] = [];
  private running = false;
  private sleptAtMs = 0;
  private awakeAtMs = 0;

  nowMs(): number {
    return performance.now();
  }

  at(deadlineMs: number, run: () => void): void {
    const before = this.tasks.findLastIndex((task) => task.deadlineMs <= deadlineMs);
    this.tasks.splice(before + 1, 0, { deadlineMs, run });
    if (this.running) return;
    this.running = true;
    this.sleptAtMs = this.nowMs();
    this.sleep();
  }

  stalledMs(): number {
    const asleepMs = this.nowMs() - this.awakeAtMs;
    return this.running && asleepMs > STALL_MS ? asleepMs : 0;
  }

  private sleep(): void {
    const nowMs = this.nowMs();
    // A stall lasts until the sockets have been read after it.
    this.awakeAtMs = nowMs - this.sleptAtMs > STALL_MS ? this.sleptAtMs : nowMs;
    this.sleptAtMs = nowMs;
    const waitMs = Math.min(HEARTBEAT_MS, this.tasks[0]!.deadlineMs - nowMs);
    // Sockets are read before an immediate, so a frame sees all the audio that came before it.
    const wakeSoon = () => setImmediate(() => this.wake());
    if (waitMs <= 0) wakeSoon();
    else setTimeout(wakeSoon, Math.max(1, waitMs));
  }

  private wake(): void {
    const untilMs = this.nowMs() + LONGEST_WAKE_MS;
    while (this.tasks[0] && this.tasks[0].deadlineMs <= this.nowMs()) {
      this.tasks.shift()!.run();
      if (this.nowMs() > untilMs) break;
    }
    this.running = this.tasks.length > 0;
    if (this.running) this.sleep();
  }
}
