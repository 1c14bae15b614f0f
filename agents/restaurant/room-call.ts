import { Playout } from '../../src/audio/playout.ts';
import { DEAF_LISTENER, type Line } from '../../src/core/line.ts';
import { FRAME_MS, FRAME_SAMPLES } from '../../src/core/time.ts';
import type { Seat } from '../../src/transports/livekit/messages.ts';
import type { RoomPool } from '../../src/transports/livekit/room-pool.ts';
import type { IncomingCall, Restaurant } from './restaurant.ts';
import type { Session } from './session.ts';

/** One call in a LiveKit room. A track never pauses and has no queue, so this keeps the queue and paces it. */
export class RoomCall {
  private readonly line: Line;
  private readonly queue = new Playout();
  private session: Session | undefined;
  private sentSamples = 0;
  private ended = false;

  constructor(
    private readonly restaurant: Restaurant,
    pool: RoomPool,
    seat: Seat,
    private readonly ids: Pick<IncomingCall, 'callId' | 'runId'>,
    private readonly onEnd: () => void,
  ) {
    this.line = pool.join(seat, {
      ...DEAF_LISTENER,
      opened: () => this.answer(),
      trackAudio: (_, samples) => this.session?.hear(samples),
      closed: () => void this.end(),
    });
  }

  async end(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    this.session?.close();
    await this.line.hangUp();
    this.onEnd();
  }

  private answer(): void {
    this.session = this.restaurant.answer({
      ...this.ids,
      sendAudio: (frame) => this.queue.push(frame, this.sentSamples),
      sendClear: () => void this.queue.clear(this.sentSamples),
      hangUp: () => void this.end(),
      fail: () => void this.end(),
    });
    this.sendFrame(this.restaurant.clock.nowMs());
  }

  private sendFrame(dueMs: number): void {
    if (this.ended) return;
    this.line.send(this.queue.read(this.sentSamples, this.sentSamples + FRAME_SAMPLES));
    this.sentSamples += FRAME_SAMPLES;
    this.queue.forgetBefore(this.sentSamples);
    this.restaurant.clock.at(dueMs + FRAME_MS, () => this.sendFrame(dueMs + FRAME_MS));
  }
}
