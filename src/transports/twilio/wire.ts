import { FRAME_MS, PHONE_RATE_HZ } from '../../core/time.ts';
import { asMessage, asText, type Incoming, parseJson, type Wire, type WireMessage } from '../wire.ts';
import type { TwilioCall } from './call.ts';
import { MediaCodec } from './media.ts';

const AGENT_EVENTS = ['media', 'mark', 'clear'];

function garbage(what: string, remedy: string): Incoming {
  return { kind: 'garbage', what, remedy };
}

/** Twilio's side of a bidirectional Media Stream. */
export class TwilioWire implements Wire {
  private readonly codec = new MediaCodec();
  private sequenceNumber = 0;
  private chunkCount = 0;

  constructor(
    private readonly call: TwilioCall,
    private readonly customParameters: Record<string, string>,
  ) {}

  opening(): WireMessage[] {
    const { accountSid, callSid, streamSid } = this.call;
    const mediaFormat = { encoding: 'audio/x-mulaw', sampleRate: PHONE_RATE_HZ, channels: 1 };
    const { customParameters } = this;
    return [
      JSON.stringify({ event: 'connected', protocol: 'Call', version: '1.0.0' }),
      this.event('start', {
        accountSid,
        callSid,
        streamSid,
        tracks: ['inbound'],
        mediaFormat,
        customParameters,
      }),
    ];
  }

  audio(frame: Int16Array): WireMessage {
    const timestamp = String(this.chunkCount * FRAME_MS);
    const chunk = String(++this.chunkCount);
    return this.event('media', { track: 'inbound', chunk, timestamp, payload: this.codec.encode(frame) });
  }

  key(digit: string): WireMessage {
    return this.event('dtmf', { track: 'inbound_track', digit });
  }

  closing(): WireMessage[] {
    const { accountSid, callSid } = this.call;
    return [this.event('stop', { accountSid, callSid })];
  }

  decode(data: Buffer, isBinary: boolean): Incoming {
    if (isBinary) return garbage('a binary message', 'Twilio takes only JSON text.');
    const text = data.toString();
    const message = parseJson(text);
    if (message === undefined) return garbage('text that is not JSON', 'Twilio takes only JSON text.');
    const event = asText(message?.event) ?? '';
    if (!AGENT_EVENTS.includes(event)) return asMessage(text);
    // Acting on it would pass an agent that a real call could not hear, or could not stop.
    if (asText(message?.streamSid) !== this.call.streamSid) {
      return garbage(
        `a ${event} event without this call's streamSid`,
        'Twilio rejects that (warning 31951).',
      );
    }
    if (event === 'clear') {
      this.codec.clear();
      return { kind: 'clear' };
    }
    if (event === 'mark') {
      const name = message?.mark?.name;
      return { kind: 'mark', reply: () => this.event('mark', { name }) };
    }
    const payload = asText(message?.media?.payload);
    if (payload === undefined)
      return garbage('a media event with no payload', 'Put base64 in media.payload.');
    return { kind: 'audio', samples: this.codec.decode(payload) };
  }

  private event(event: string, body: object): string {
    const sequenceNumber = String(++this.sequenceNumber);
    return JSON.stringify({ event, sequenceNumber, streamSid: this.call.streamSid, [event]: body });
  }
}
