import { PcmReader, toBytes } from '../audio/pcm.ts';
import { StreamResampler } from '../audio/resample.ts';
import { SAMPLE_RATE_HZ } from '../core/time.ts';
import { asMessage, asText, type Incoming, parseJson, type Wire, type WireMessage } from './wire.ts';

/** Raw PCM16LE mono in binary messages, and JSON with a `type` in text messages. */
export class PcmWire implements Wire {
  private readonly reader = new PcmReader();
  private readonly inbound: StreamResampler;
  private readonly outbound: StreamResampler;

  constructor(wireRateHz: number) {
    this.inbound = new StreamResampler(wireRateHz, SAMPLE_RATE_HZ);
    this.outbound = new StreamResampler(SAMPLE_RATE_HZ, wireRateHz);
  }

  opening(): WireMessage[] {
    return [];
  }

  audio(frame: Int16Array): WireMessage {
    return toBytes(this.outbound.convert(frame));
  }

  key(digits: string): WireMessage {
    return JSON.stringify({ type: 'dtmf', digits });
  }

  closing(): WireMessage[] {
    return [JSON.stringify({ type: 'hangup' })];
  }

  decode(data: Buffer, isBinary: boolean): Incoming {
    if (isBinary) return { kind: 'audio', samples: this.inbound.convert(this.reader.read(data)) };
    const text = data.toString();
    const message = parseJson(text);
    if (message === undefined) {
      return {
        kind: 'garbage',
        what: 'text that is not JSON',
        remedy: 'Send audio as binary, and JSON as text.',
      };
    }
    const type = asText(message?.type);
    if (type === 'hangup') return { kind: 'hangup' };
    if (type !== 'clear') return asMessage(text);
    this.reader.reset();
    this.inbound.reset();
    return { kind: 'clear' };
  }
}
