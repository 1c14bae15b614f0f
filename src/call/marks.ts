/** Points in the agent's audio that it wants to hear back about once they have played. */
export class Marks {
  private readonly waiting: { sample: number; onPlayed: () => void }[] = [];

  get nextSample(): number {
    return this.waiting[0]?.sample ?? Number.POSITIVE_INFINITY;
  }

  add(sample: number, onPlayed: () => void): void {
    this.waiting.push({ sample, onPlayed });
  }

  /** Answers, in order, the marks up to `sample`. */
  passTo(sample: number): void {
    while (this.waiting[0] && this.waiting[0].sample <= sample) this.waiting.shift()!.onPlayed();
  }
}
