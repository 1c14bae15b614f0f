import { fromBytes, toBytes, toMono } from '../../audio/pcm.ts';
import { StreamResampler } from '../../audio/resample.ts';
import { WAV_HEADER_BYTES } from '../../audio/wav.ts';
import { WIRE_RATE_HZ } from '../../core/bounds.ts';
import type { AgentReport } from '../../core/events.ts';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import type { Incoming, Wire, WireMessage } from '../wire.ts';
import { decodeFrame, encodeFrame, type Frame } from './frames.ts';
import { RTVI_VERSION, RtviReader, rtviFrame } from './rtvi.ts';

const SERIALIZER_REMEDY = 'Give its transport a ProtobufFrameSerializer.';
const MAX_CHANNELS = 2;

/** With `add_wav_header`, every piece of a bot's audio is a WAV file of its own. */
function withoutWavHeader(bytes: Uint8Array): Uint8Array {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  return /^RIFF.{4}WAVE$/s.test(start) ? bytes.subarray(WAV_HEADER_BYTES) : bytes;
}

/** A client's side of Pipecat's WebSocket transport. Audio is the same both ways, so a bot's side can use it too. */
export class PipecatWire implements Wire {
  private readonly rtvi = new RtviReader();
  private readonly outbound: StreamResampler;
  private inbound: { rateHz: number; resampler: StreamResampler } | undefined;
  private hasUnderstood = false;

  /** Pipecat does not convert what it gets, so `sendRateHz` must be the bot's own input rate. */
  constructor(private readonly sendRateHz: number) {
    this.outbound = new StreamResampler(SAMPLE_RATE_HZ, sendRateHz);
  }

  opening(): WireMessage[] {
    return [rtviFrame('client-ready', { version: RTVI_VERSION, about: { library: 'callback' } })];
  }

  audio(frame: Int16Array): WireMessage {
    const audio = toBytes(this.outbound.convert(frame));
    return encodeFrame({ audio: { audio, sampleRate: this.sendRateHz, numChannels: 1 } });
  }

  key(key: string): WireMessage {
    // Pipecat 1.5 reads `button`, and later releases `buttons`.
    return rtviFrame('dtmf', { button: key, buttons: [key] });
  }

  /** Not `disconnect-bot`, which would stop a bot that is meant to take the next call. */
  closing(): WireMessage[] {
    return [];
  }

  decode(data: Buffer, isBinary: boolean): Incoming {
    if (!isBinary) return { kind: 'garbage', what: 'a text message', remedy: SERIALIZER_REMEDY };
    const frame = decodeFrame(data);
    this.hasUnderstood ||= Object.keys(frame ?? {}).length > 0;
    // Later releases may add kinds of frame, but bytes of any other format can look like one of those.
    if (!frame || !this.hasUnderstood) {
      return { kind: 'garbage', what: 'bytes that are not a Pipecat frame', remedy: SERIALIZER_REMEDY };
    }
    if (frame.audio) return this.decodeAudio(frame.audio);
    if (frame.interruption) {
      this.inbound?.resampler.reset();
      return { kind: 'clear' };
    }
    const report = this.reportIn(frame);
    return report ? { kind: 'report', report } : { kind: 'ignored' };
  }

  private decodeAudio({ audio, sampleRate = 0, numChannels }: NonNullable<Frame['audio']>): Incoming {
    if (!audio?.length) return { kind: 'ignored' };
    const channels = numChannels || 1;
    if (sampleRate < WIRE_RATE_HZ.min || sampleRate > WIRE_RATE_HZ.max || channels > MAX_CHANNELS) {
      const remedy = `Send mono or stereo at ${WIRE_RATE_HZ.min} to ${WIRE_RATE_HZ.max} Hz.`;
      return { kind: 'garbage', what: `${channels}-channel audio at ${sampleRate} Hz`, remedy };
    }
    if (this.inbound?.rateHz !== sampleRate) {
      this.inbound = { rateHz: sampleRate, resampler: new StreamResampler(sampleRate, SAMPLE_RATE_HZ) };
    }
    const samples = toMono(fromBytes(withoutWavHeader(audio)), channels);
    return { kind: 'audio', samples: this.inbound.resampler.convert(samples) };
  }

  private reportIn({ message, text, transcription }: Frame): AgentReport | undefined {
    if (message) return this.rtvi.read(message.data ?? '');
    const said = (text ?? transcription)?.text;
    return said ? { type: 'agent_transcript', speaker: text ? 'agent' : 'caller', text: said } : undefined;
  }
}
