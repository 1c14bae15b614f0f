/** Absolute deadlines on one time line. Tests pass a simulated one. */
export interface Clock {
  nowMs(): number;
  /** Runs `task` at `deadlineMs` or as soon after as possible. Equal deadlines keep their order. */
  at(deadlineMs: number, task: () => void): void;
  /** How long this process has been kept from running just now; 0 unless it has stalled. */
  stalledMs(): number;
}
