import { toSamples } from '../core/time.ts';
import { Playout } from './playout.ts';

/** A track's pieces are joined up unless its timing has moved by more than this. */
const SEAMLESS_SAMPLES = toSamples(0.002);
const LOUDEST = 32_767;

/** All that the agent plays: its queue, and any tracks that come already paced, added together. */
export class Mix {
  readonly queue = new Playout();
  private readonly tracks = new Map<string, Playout>();

  get hasTracks(): boolean {
    return this.tracks.size > 0;
  }

  /** A track keeps to the clock: what overlaps its last piece is dropped, so that no delay can build up. */
  place(track: string, samples: Int16Array, atSample: number): void {
    const playout = this.tracks.get(track) ?? new Playout();
    this.tracks.set(track, playout);
    const overlap = playout.endSample - atSample;
    if (Math.abs(overlap) <= SEAMLESS_SAMPLES) playout.push(samples, playout.endSample);
    else playout.push(samples.subarray(Math.max(0, overlap)), atSample);
  }

  read(fromSample: number, toSample: number): Int16Array {
    const mixed = this.queue.read(fromSample, toSample);
    for (const track of this.tracks.values()) {
      const samples = track.peek(fromSample, toSample);
      for (let i = 0; i < mixed.length; i++) {
        mixed[i] = Math.max(-LOUDEST, Math.min(LOUDEST, mixed[i]! + samples[i]!));
      }
    }
    return mixed;
  }

  /** As `Playout.peek`. */
  peek(fromSample: number, toSample: number): Int16Array {
    return this.hasTracks ? this.read(fromSample, toSample) : this.queue.peek(fromSample, toSample);
  }

  forgetBefore(sample: number): void {
    this.queue.forgetBefore(sample);
    for (const [name, track] of this.tracks) {
      track.forgetBefore(sample);
      if (track.endSample < sample) this.tracks.delete(name);
    }
  }
}
