import type { Mix } from '../audio/mix.ts';
import { interleave } from '../audio/pcm.ts';
import { Playout } from '../audio/playout.ts';
import { toSamples } from '../core/time.ts';

/** Takes the call's audio in order, interleaved: caller left, agent right. It must not block. */
export type RecordingSink = (stereo: Int16Array) => void;

/** Audio is handed on this far behind the call, since a stall can still place audio in the past. */
const BATCH_SAMPLES = toSamples(1);

/** Puts both sides on one clock and hands them on, so that memory stays flat however long a call is. */
export class Recorder {
  private readonly caller = new Playout();
  private writtenSamples = 0;

  constructor(
    private readonly agent: Mix,
    private readonly sink: RecordingSink,
  ) {}

  get endSample(): number {
    return this.caller.endSample;
  }

  add(callerFrame: Int16Array): void {
    this.caller.push(callerFrame, 0);
  }

  writeBehind(): void {
    if (this.endSample - this.writtenSamples >= 2 * BATCH_SAMPLES) this.write(this.endSample - BATCH_SAMPLES);
  }

  finish(): void {
    if (this.endSample > this.writtenSamples) this.write(this.endSample);
  }

  private write(endSample: number): void {
    const { caller, agent, writtenSamples } = this;
    this.sink(interleave(caller.peek(writtenSamples, endSample), agent.peek(writtenSamples, endSample)));
    this.writtenSamples = endSample;
    caller.forgetBefore(endSample);
    agent.forgetBefore(endSample);
  }
}
