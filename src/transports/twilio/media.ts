import { decodeMuLaw, encodeMuLaw } from '../../audio/mu-law.ts';
import { StreamResampler } from '../../audio/resample.ts';
import { PHONE_RATE_HZ, SAMPLE_RATE_HZ } from '../../core/time.ts';

/** The payloads of one stream's `media` events, which are 8 kHz mu-law in base64 both ways. */
export class MediaCodec {
  private readonly inbound = new StreamResampler(PHONE_RATE_HZ, SAMPLE_RATE_HZ);
  private readonly outbound = new StreamResampler(SAMPLE_RATE_HZ, PHONE_RATE_HZ);

  encode(samples: Int16Array): string {
    return Buffer.from(encodeMuLaw(this.outbound.convert(samples))).toString('base64');
  }

  decode(payload: string): Int16Array {
    return this.inbound.convert(decodeMuLaw(Buffer.from(payload, 'base64')));
  }

  clear(): void {
    this.inbound.reset();
  }
}
