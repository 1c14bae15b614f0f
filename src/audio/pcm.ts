const FULL_SCALE = 32_768;

export function toFloat(samples: Int16Array): Float32Array {
  const floats = new Float32Array(samples.length);
  for (let i = 0; i < samples.length; i++) floats[i] = samples[i]! / FULL_SCALE;
  return floats;
}

/** Rounds, and clips what lies past full scale. */
export function toInt16(floats: Float32Array, gain = 1): Int16Array {
  const samples = new Int16Array(floats.length);
  for (let i = 0; i < floats.length; i++) {
    const scaled = Math.floor(floats[i]! * gain * FULL_SCALE + 0.5);
    samples[i] = Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, scaled | 0));
  }
  return samples;
}

/** PCM16LE bytes, sharing the samples' memory. Every platform that the models run on is little-endian. */
export function toBytes(samples: Int16Array): Uint8Array {
  return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
}

/** Shares the bytes' memory where they are aligned. An odd last byte is left out. */
export function fromBytes(bytes: Uint8Array): Int16Array {
  const aligned = bytes.byteOffset % 2 === 0 ? bytes : new Uint8Array(bytes);
  return new Int16Array(aligned.buffer, aligned.byteOffset, aligned.length >> 1);
}

/** Reads PCM16LE from pieces of any size, even ones that split a sample. */
export class PcmReader {
  private heldByte: number | undefined;

  read(piece: Uint8Array): Int16Array {
    let bytes = piece;
    if (this.heldByte !== undefined) {
      bytes = new Uint8Array(piece.length + 1);
      bytes[0] = this.heldByte;
      bytes.set(piece, 1);
    }
    this.heldByte = bytes.length % 2 === 1 ? bytes.at(-1) : undefined;
    return fromBytes(bytes);
  }

  reset(): void {
    this.heldByte = undefined;
  }
}

export function concat(pieces: readonly Int16Array[]): Int16Array {
  const joined = new Int16Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}

export function interleave(left: Int16Array, right: Int16Array): Int16Array {
  const stereo = new Int16Array(left.length * 2);
  for (let i = 0; i < left.length; i++) {
    stereo[2 * i] = left[i]!;
    stereo[2 * i + 1] = right[i]!;
  }
  return stereo;
}

export function channelOf(stereo: Int16Array, channel: 0 | 1): Int16Array {
  const mono = new Int16Array(stereo.length >> 1);
  for (let i = 0; i < mono.length; i++) mono[i] = stereo[2 * i + channel]!;
  return mono;
}

export function toMono(interleaved: Int16Array, channels: number): Int16Array {
  if (channels === 1) return interleaved;
  const mono = new Int16Array(Math.floor(interleaved.length / channels));
  for (let i = 0; i < mono.length; i++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += interleaved[i * channels + channel]!;
    mono[i] = sum / channels;
  }
  return mono;
}
