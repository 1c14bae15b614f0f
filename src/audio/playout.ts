interface Piece {
  startSample: number;
  samples: Int16Array;
}

/**
 * The agent's audio, laid out on the call's clock as a listener would hear it.
 * What arrives with nothing queued plays from that sample; the rest waits its turn.
 */
export class Playout {
  private pieces: Piece[] = [];
  private queueEnd = 0;

  /** The sample at which the queue runs dry. */
  get endSample(): number {
    return this.queueEnd;
  }

  push(samples: Int16Array, arrivalSample: number): void {
    if (samples.length === 0) return;
    const startSample = Math.max(this.queueEnd, arrivalSample);
    this.pieces.push({ startSample, samples });
    this.queueEnd = startSample + samples.length;
  }

  /** Drops what has not played by `atSample`, and returns it. */
  clear(atSample: number): Int16Array {
    const dropped = this.read(atSample, Math.max(atSample, this.queueEnd));
    this.pieces = this.pieces.filter((piece) => piece.startSample < atSample);
    const last = this.pieces.at(-1);
    if (last) last.samples = last.samples.subarray(0, atSample - last.startSample);
    this.queueEnd = Math.min(this.queueEnd, atSample);
    return dropped;
  }

  /** What plays in `[fromSample, toSample)`, with silence where nothing does. */
  read(fromSample: number, toSample: number): Int16Array {
    const out = new Int16Array(toSample - fromSample);
    for (let i = this.firstEndingAfter(fromSample); i < this.pieces.length; i++) {
      const { startSample, samples } = this.pieces[i]!;
      if (startSample >= toSample) break;
      const skipped = Math.max(0, fromSample - startSample);
      out.set(samples.subarray(skipped, toSample - startSample), startSample + skipped - fromSample);
    }
    return out;
  }

  /** Frees audio that nobody will read again. */
  forgetBefore(sample: number): void {
    this.pieces.splice(0, this.firstEndingAfter(sample));
  }

  private firstEndingAfter(sample: number): number {
    let low = 0;
    let high = this.pieces.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const piece = this.pieces[middle]!;
      if (piece.startSample + piece.samples.length > sample) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
