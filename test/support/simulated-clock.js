/** Time that passes only as tasks run, so a one-minute call takes milliseconds. */
export class SimulatedClock {
  timeMs = 0;
  tasks = [];

  nowMs() {
    return this.timeMs;
  }

  stalledMs() {
    return 0;
  }

  at(deadlineMs, run) {
    const dueMs = Math.max(deadlineMs, this.timeMs);
    this.tasks.splice(this.tasks.findLastIndex((task) => task.dueMs <= dueMs) + 1, 0, { dueMs, run });
  }

  runAll() {
    while (this.tasks.length > 0) {
      const { dueMs, run } = this.tasks.shift();
      this.timeMs = dueMs;
      run();
    }
  }

  /** This clock as a process sees it that cannot run during `stalls`, given as [startMs, endMs]. */
  withStalls(stalls) {
    const at = (deadlineMs, run) =>
      this.at(deadlineMs, () => {
        const stall = stalls.find(([startMs, endMs]) => this.timeMs >= startMs && this.timeMs < endMs);
        if (stall) this.at(stall[1], run);
        else run();
      });
    const stalledMs = () => {
      const [startMs, endMs] = stalls.find((stall) => stall[1] === this.timeMs) ?? [0, 0];
      return endMs - startMs;
    };
    return { at, stalledMs, nowMs: () => this.timeMs };
  }
}
