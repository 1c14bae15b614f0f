import { quantile } from '../core/quantile.ts';
import { round3, toSamples } from '../core/time.ts';

const LONGEST_GAP_SAMPLES = toSamples(0.25);
/** A paced agent begins by sending its lead all at once. */
const LEAD_SAMPLES = toSamples(0.2);
const SHORTEST_RUN_SAMPLES = toSamples(1);

/** How fast an agent's audio comes while it comes steadily. An agent with another sample rate is off by their ratio. */
export class PaceMeter {
  private readonly paces: number[] = [];
  private run = { firstSample: 0, fromSample: 0, lastSample: Number.NEGATIVE_INFINITY, samples: 0 };

  /** Seconds of audio in a second, if the agent kept up any pace for long enough. */
  get pace(): number | undefined {
    const pace = quantile([...this.paces, ...this.paceOfRun()], 0.5);
    return pace && round3(pace);
  }

  arrived(sampleCount: number, nowSample: number): void {
    if (nowSample - this.run.lastSample > LONGEST_GAP_SAMPLES) {
      this.paces.push(...this.paceOfRun());
      this.run = { firstSample: nowSample, fromSample: nowSample, lastSample: nowSample, samples: 0 };
    }
    const { run } = this;
    run.lastSample = nowSample;
    if (nowSample - run.firstSample <= LEAD_SAMPLES) run.fromSample = nowSample;
    else run.samples += sampleCount;
  }

  private paceOfRun(): number[] {
    const { fromSample, lastSample, samples } = this.run;
    return lastSample - fromSample >= SHORTEST_RUN_SAMPLES ? [samples / (lastSample - fromSample)] : [];
  }
}
