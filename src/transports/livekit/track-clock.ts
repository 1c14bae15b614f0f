import { toSeconds } from '../../core/time.ts';

/** Three seconds of 10 ms frames: longer than a stall, and short enough to recover if a track really loses time. */
const REMEMBERED_FRAMES = 300;

/**
 * Says when each frame of a track was played. WebRTC plays on a steady clock of its own, and a frame can only
 * reach us after that. So the frames that came soonest show where that clock stands, and a late one is put back.
 */
export class TrackClock {
  private readonly originsMs: number[] = [];
  private elapsedMs = 0;

  playedAtMs(sampleCount: number, arrivalMs: number): number {
    this.originsMs.push(arrivalMs - this.elapsedMs);
    if (this.originsMs.length > REMEMBERED_FRAMES) this.originsMs.shift();
    const playedAtMs = Math.min(...this.originsMs) + this.elapsedMs;
    this.elapsedMs += toSeconds(sampleCount) * 1000;
    return playedAtMs;
  }
}
