import { PcmReader, toBytes } from '../audio/pcm.ts';
import { StreamResampler } from '../audio/resample.ts';
import { SAMPLE_RATE_HZ } from '../core/time.ts';

export type Incoming =
  | { kind: 'audio'; samples: Int16Array }
  | { kind: 'clear' }
  | { kind: 'hangup' }
  | { kind: 'message'; text: string }
  | { kind: 'garbage'; text: string };

/** Raw PCM16LE mono in binary messages, and JSON with a `type` in text messages. One per call. */
export class PcmWire {
  readonly hangUpMessage = JSON.stringify({ type: 'hangup' });
  private readonly reader = new PcmReader();
  private readonly inbound: StreamResampler;
  private readonly outbound: StreamResampler;

  constructor(wireRateHz: number) {
    this.inbound = new StreamResampler(wireRateHz, SAMPLE_RATE_HZ);
    this.outbound = new StreamResampler(SAMPLE_RATE_HZ, wireRateHz);
  }

  encode(frame: Int16Array): Uint8Array {
    return toBytes(this.outbound.convert(frame));
  }

  decode(data: Buffer, isBinary: boolean): Incoming {
    if (isBinary) return { kind: 'audio', samples: this.inbound.convert(this.reader.read(data)) };
    const text = data.toString();
    let type: unknown;
    try {
      type = JSON.parse(text)?.type;
    } catch {
      return { kind: 'garbage', text };
    }
    if (type === 'hangup') return { kind: 'hangup' };
    if (type !== 'clear') return { kind: 'message', text };
    this.reader.reset();
    this.inbound.reset();
    return { kind: 'clear' };
  }
}
