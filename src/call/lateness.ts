import { FRAME_MS } from '../core/time.ts';

const WINDOW_MS = 500;
/** Half of what would spoil a call, so that there is time to act. */
const LATE_MS = FRAME_MS / 2;
const MAX_LATE_SHARE = 0.01;

/** How well the frames of all live calls have lately kept time. */
export class Lateness {
  private current = { untilMs: 0, frames: 0, late: 0 };
  private previous = this.current;

  add(lateMs: number, nowMs: number): void {
    this.moveOn(nowMs);
    this.current.frames++;
    if (lateMs > LATE_MS) this.current.late++;
  }

  isRising(nowMs: number): boolean {
    this.moveOn(nowMs);
    const { current, previous } = this;
    return current.late + previous.late > MAX_LATE_SHARE * (current.frames + previous.frames);
  }

  private moveOn(nowMs: number): void {
    if (nowMs < this.current.untilMs) return;
    const fresh = { untilMs: nowMs + WINDOW_MS, frames: 0, late: 0 };
    this.previous = nowMs < this.current.untilMs + WINDOW_MS ? this.current : { ...fresh };
    this.current = fresh;
  }
}
