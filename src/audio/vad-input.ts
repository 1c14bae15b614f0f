import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { meanPower, powerToDb, SILENCE_DB } from './level.ts';

/** Silero judges 32 ms at a time. */
export const VAD_WINDOW_SAMPLES = 512;
/** Without the samples before each window, Silero raises no error and hears no speech. */
const CONTEXT_SAMPLES = 64;
export const VAD_INPUT_SAMPLES = CONTEXT_SAMPLES + VAD_WINDOW_SAMPLES;

const TARGET_DB = -18;
const MAX_GAIN_DB = 40;
const DECAY_DB_PER_WINDOW = (2 * VAD_WINDOW_SAMPLES) / SAMPLE_RATE_HZ;

/** Turns consecutive windows into Silero's input, levelled because it misses quiet voices. */
export class VadInput {
  private readonly context = new Int16Array(CONTEXT_SAMPLES);
  private peakDb = SILENCE_DB;

  /** Writes it into `input` from `offset` on. */
  next(window: Int16Array, input: Float32Array, offset: number): void {
    const { context } = this;
    this.peakDb = Math.max(this.peakDb - DECAY_DB_PER_WINDOW, powerToDb(meanPower(window)));
    const gain = 10 ** (Math.min(MAX_GAIN_DB, TARGET_DB - this.peakDb) / 20) / 32_768;
    for (let i = 0; i < CONTEXT_SAMPLES; i++) input[offset + i] = context[i]! * gain;
    for (let i = 0; i < window.length; i++) input[offset + CONTEXT_SAMPLES + i] = window[i]! * gain;
    context.set(window.subarray(-CONTEXT_SAMPLES));
  }
}

/** Gives the speech probability of each window of one stream, in order, now or later. */
export interface VadStream {
  /** `window` is good only until this returns. */
  push(window: Int16Array, onResult: (probability: number) => void): void;
  close(): void;
}

const SPEECH_STARTS_AT = 0.5;
const SPEECH_ENDS_BELOW = 0.35;

export function isSpeech(probability: number, wasSpeech: boolean): boolean {
  return probability >= (wasSpeech ? SPEECH_ENDS_BELOW : SPEECH_STARTS_AT);
}
