import { toSamples } from '../core/time.ts';
import { dbToPower } from './level.ts';

const BLOCK_SAMPLES = toSamples(0.02);
const BLOCKS_IN_A_ROW = 10;
const MIN_ENERGY = dbToPower(-9) * 32_768 ** 2 * BLOCK_SAMPLES;

/**
 * Notices bytes that are not PCM16 audio. Read as samples they are close to full scale and
 * unrelated from one to the next, which no voice is for a fifth of a second, even when it clips.
 */
export class StaticDetector {
  private previous = 0;
  private energy = 0;
  private stepEnergy = 0;
  private count = 0;
  private staticBlocks = 0;

  isStatic(samples: Int16Array): boolean {
    for (let from = 0; from < samples.length; ) {
      const to = Math.min(samples.length, from + BLOCK_SAMPLES - this.count);
      this.measure(samples, from, to);
      from = to;
      if (this.count < BLOCK_SAMPLES) break;
      // For unrelated samples the steps carry twice the energy of the samples.
      const isNoise = this.energy > MIN_ENERGY && this.stepEnergy > 1.4 * this.energy;
      this.staticBlocks = isNoise ? this.staticBlocks + 1 : 0;
      this.energy = this.stepEnergy = this.count = 0;
      if (this.staticBlocks >= BLOCKS_IN_A_ROW) return true;
    }
    return false;
  }

  private measure(samples: Int16Array, from: number, to: number): void {
    let { previous, energy, stepEnergy } = this;
    for (let i = from; i < to; i++) {
      const sample = samples[i]!;
      energy += sample * sample;
      stepEnergy += (sample - previous) * (sample - previous);
      previous = sample;
    }
    this.previous = previous;
    this.energy = energy;
    this.stepEnergy = stepEnergy;
    this.count += to - from;
  }
}
