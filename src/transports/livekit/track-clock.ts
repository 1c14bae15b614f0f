import { toSeconds } from '../../core/time.ts';

/** Three seconds of frames: longer than a stall, and short enough to recover if a track really loses time. */
const REMEMBERED_FRAMES = 150;

/** WebRTC plays in pieces of this length, and hands a frame over as the last of its pieces begins. */
const PIECE_MS = 10;

/**
 * Says when each frame of a track was played. WebRTC plays on a steady clock of its own, and a frame can only
 * reach us after that. So the frames that came soonest show where that clock stands, and a late one is put back.
 */
export class TrackClock {
  private readonly originsMs: number[] = [];
  private elapsedMs = 0;

  playedAtMs(sampleCount: number, arrivalMs: number): number {
    const lengthMs = toSeconds(sampleCount) * 1000;
    this.originsMs.push(arrivalMs - (lengthMs - PIECE_MS) - this.elapsedMs);
    if (this.originsMs.length > REMEMBERED_FRAMES) this.originsMs.shift();
    const playedAtMs = Math.min(...this.originsMs) + this.elapsedMs;
    this.elapsedMs += lengthMs;
    return playedAtMs;
  }
}
