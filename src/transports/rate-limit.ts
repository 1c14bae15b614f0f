/** A token bucket: allows a burst, and a steady rate after it. */
export class RateLimit {
  private tokens: number;
  private lastMs: number | undefined;

  constructor(
    private readonly burst: number,
    private readonly perSecond: number,
  ) {
    this.tokens = burst;
  }

  allows(nowMs: number, cost = 1): boolean {
    const earned = ((nowMs - (this.lastMs ?? nowMs)) * this.perSecond) / 1000;
    this.lastMs = nowMs;
    this.tokens = Math.min(this.burst, this.tokens + earned) - cost;
    return this.tokens >= 0;
  }
}
