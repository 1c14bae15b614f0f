import type { Mix } from '../audio/mix.ts';
import { concat, interleave } from '../audio/pcm.ts';
import { FRAME_SAMPLES } from '../core/time.ts';

/** Takes the call's audio in order, interleaved: caller left, agent right. It must not block. */
export type RecordingSink = (stereo: Int16Array) => void;

/** About 1 s. Audio is handed on this far behind the call, since a stall can still place audio in the past. */
const BATCH_FRAMES = 50;

/** Puts both sides on one clock and hands them on, so that memory stays flat however long a call is. */
export class Recorder {
  private readonly frames: Int16Array[] = [];
  private writtenSamples = 0;

  constructor(
    private readonly agent: Mix,
    private readonly sink: RecordingSink,
  ) {}

  get endSample(): number {
    return this.writtenSamples + this.frames.length * FRAME_SAMPLES;
  }

  add(callerFrame: Int16Array): void {
    this.frames.push(callerFrame);
  }

  writeBehind(): void {
    if (this.frames.length >= 2 * BATCH_FRAMES) this.write(this.frames.length - BATCH_FRAMES);
  }

  finish(): void {
    if (this.frames.length > 0) this.write(this.frames.length);
  }

  private write(frameCount: number): void {
    const endSample = this.writtenSamples + frameCount * FRAME_SAMPLES;
    const caller = concat(this.frames.splice(0, frameCount));
    this.sink(interleave(caller, this.agent.read(this.writtenSamples, endSample)));
    this.writtenSamples = endSample;
    this.agent.forgetBefore(endSample);
  }
}
