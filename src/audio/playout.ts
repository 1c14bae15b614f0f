const FIRST_CAPACITY_SAMPLES = 2 ** 16;
const SILENCE = new Int16Array(2 ** 14);

/**
 * The agent's audio, laid out on the call's clock as a listener would hear it.
 * What arrives with nothing queued plays from that sample; the rest waits its turn.
 */
export class Playout {
  /** One buffer, as the many small pieces of many calls would keep the garbage collector busy. */
  private buffer = new Int16Array(0);
  /** The sample at the start of the buffer, and the first that is still wanted. */
  private baseSample = 0;
  private keptSample = 0;
  private queueEnd = 0;

  /** The sample at which the queue runs dry. */
  get endSample(): number {
    return this.queueEnd;
  }

  push(samples: Int16Array, arrivalSample: number): void {
    if (samples.length === 0) return;
    const startSample = Math.max(this.queueEnd, arrivalSample);
    const endSample = startSample + samples.length;
    this.makeRoom(endSample);
    const forgotten = this.baseSample - startSample;
    this.buffer.set(forgotten > 0 ? samples.subarray(forgotten) : samples, Math.max(0, -forgotten));
    this.queueEnd = endSample;
  }

  /** Drops what has not played by `atSample`, and returns it. */
  clear(atSample: number): Int16Array {
    const dropped = this.read(atSample, Math.max(atSample, this.queueEnd));
    this.buffer.fill(0, Math.max(0, atSample - this.baseSample));
    this.queueEnd = Math.min(this.queueEnd, atSample);
    return dropped;
  }

  /** What plays in `[fromSample, toSample)`, with silence where nothing does. */
  read(fromSample: number, toSample: number): Int16Array {
    const out = new Int16Array(toSample - fromSample);
    const [first, end] = [Math.max(fromSample, this.keptSample), Math.min(toSample, this.queueEnd)];
    if (end > first)
      out.set(this.buffer.subarray(first - this.baseSample, end - this.baseSample), first - fromSample);
    return out;
  }

  /** The same, with no copy where it can. It must not be changed, and is good only until this changes. */
  peek(fromSample: number, toSample: number): Int16Array {
    const length = toSample - fromSample;
    if (fromSample >= this.queueEnd && length <= SILENCE.length) return SILENCE.subarray(0, length);
    const offset = fromSample - this.baseSample;
    const isHeld = fromSample >= this.keptSample && offset + length <= this.buffer.length;
    return isHeld ? this.buffer.subarray(offset, offset + length) : this.read(fromSample, toSample);
  }

  /** Frees audio that nobody will read again. */
  forgetBefore(sample: number): void {
    this.keptSample = Math.max(this.keptSample, sample);
  }

  private makeRoom(endSample: number): void {
    if (endSample - this.baseSample <= this.buffer.length) return;
    const kept = this.buffer.subarray(this.keptSample - this.baseSample);
    const neededSamples = endSample - this.keptSample;
    // With a third to spare, moving the audio up stays rare.
    if (neededSamples * 1.5 > this.buffer.length)
      this.buffer = new Int16Array(Math.max(FIRST_CAPACITY_SAMPLES, 2 * neededSamples));
    this.buffer.set(kept);
    this.buffer.fill(0, kept.length);
    this.baseSample = this.keptSample;
  }
}
