import { createRequire } from 'node:module';
import { concat, toFloat, toInt16 } from './pcm.ts';

interface NativeResampler {
  resample(samples: Float32Array): Float32Array;
  flush(samples: Float32Array): Float32Array;
  reset(): void;
}

// Loaded on first use: calls at 16 kHz keep native code out of the process that owns the exit code.
function nativeResampler(fromHz: number, toHz: number): NativeResampler {
  const { LinearResampler } = createRequire(import.meta.url)('sherpa-onnx-node');
  return new LinearResampler(fromHz, toHz);
}

export function resample(samples: Float32Array, fromHz: number, toHz: number): Float32Array {
  return fromHz === toHz ? samples : nativeResampler(fromHz, toHz).flush(samples);
}

/**
 * Converts one direction of a call. The filter holds back its last samples (under 1 ms), so the
 * stream starts with that much silence: each piece then comes out as long as it went in.
 */
export class StreamResampler {
  private readonly native: NativeResampler | undefined;
  private samplesIn = 0;
  private samplesOut = 0;
  private surplus: Int16Array = new Int16Array(0);

  constructor(
    private readonly fromHz: number,
    private readonly toHz: number,
  ) {
    this.native = fromHz === toHz ? undefined : nativeResampler(fromHz, toHz);
  }

  convert(samples: Int16Array): Int16Array {
    return this.native ? this.convertFloats(toFloat(samples)) : samples;
  }

  convertFloats(samples: Float32Array): Int16Array {
    if (!this.native || samples.length === 0) return toInt16(samples);
    this.samplesIn += samples.length;
    const due = Math.floor((this.samplesIn * this.toHz) / this.fromHz) - this.samplesOut;
    this.samplesOut += due;
    const ready = concat([this.surplus, toInt16(this.native.resample(samples))]);
    this.surplus = ready.subarray(due);
    if (ready.length >= due) return ready.subarray(0, due);
    return concat([new Int16Array(due - ready.length), ready]);
  }

  /** Forgets held samples, so that audio which was cleared cannot leak into the next reply. */
  reset(): void {
    this.native?.reset();
    this.surplus = new Int16Array(0);
  }
}
