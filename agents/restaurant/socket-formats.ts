import { SAMPLE_RATE_HZ } from '../../src/core/time.ts';
import { PcmWire } from '../../src/transports/pcm-wire.ts';
import { decodeFrame, encodeFrame } from '../../src/transports/pipecat/frames.ts';
import { RTVI_VERSION, rtviFrame } from '../../src/transports/pipecat/rtvi.ts';
import { PipecatWire } from '../../src/transports/pipecat/wire.ts';
import { protocolOf } from '../../src/transports/protocol-of.ts';
import { MediaCodec } from '../../src/transports/twilio/media.ts';
import { asText, type Incoming, parseJson, type WireMessage } from '../../src/transports/wire.ts';

/** The agent's side of one socket protocol. */
export interface SocketFormat {
  /** Whether the caller has said enough to be answered. */
  readonly isStarted: boolean;
  opening?(): WireMessage;
  audio(frame: Int16Array): WireMessage;
  clear(): WireMessage;
  transcript?(speaker: 'caller' | 'agent', text: string): WireMessage;
  decode(data: Buffer, isBinary: boolean): Incoming;
  /** For a message that is not audio. */
  keysIn(data: Buffer): string | undefined;
}

export function rawPcm(): SocketFormat {
  const wire = new PcmWire(SAMPLE_RATE_HZ);
  return {
    isStarted: true,
    audio: (frame) => wire.audio(frame),
    clear: () => JSON.stringify({ type: 'clear' }),
    transcript: (speaker, text) => JSON.stringify({ type: 'transcript', speaker, text }),
    decode: (data, isBinary) => wire.decode(data, isBinary),
    keysIn: (data) => asText(parseJson(data.toString())?.digits),
  };
}

function pipecat(): SocketFormat {
  const wire = new PipecatWire(SAMPLE_RATE_HZ);
  return {
    isStarted: true,
    opening: () => rtviFrame('bot-ready', { version: RTVI_VERSION }),
    audio: (frame) => wire.audio(frame),
    clear: () => encodeFrame({ interruption: {} }),
    transcript: (speaker, text) =>
      speaker === 'caller'
        ? rtviFrame('user-transcription', { text, final: true })
        : rtviFrame('bot-output', { text }),
    decode: (data, isBinary) => wire.decode(data, isBinary),
    keysIn: (data) => asText(parseJson(decodeFrame(data)?.message?.data ?? '')?.data?.button),
  };
}

function twilioStream(): SocketFormat {
  const codec = new MediaCodec();
  let streamSid: string | undefined;
  return {
    get isStarted() {
      return streamSid !== undefined;
    },
    audio: (frame) => JSON.stringify({ event: 'media', streamSid, media: { payload: codec.encode(frame) } }),
    clear: () => JSON.stringify({ event: 'clear', streamSid }),
    keysIn: (data) => asText(parseJson(data.toString())?.dtmf?.digit),
    decode(data) {
      const message = parseJson(data.toString());
      streamSid ??= asText(message?.start?.streamSid);
      if (asText(message?.event) === 'stop') return { kind: 'hangup' };
      const payload = asText(message?.media?.payload);
      return payload === undefined ? { kind: 'ignored' } : { kind: 'audio', samples: codec.decode(payload) };
    },
  };
}

/** The format that a caller's first message is in. */
export function formatOf(data: Buffer, isBinary: boolean): SocketFormat {
  const formats = { pipecat, 'twilio-stream': twilioStream, websocket: rawPcm };
  return formats[protocolOf(data, isBinary) ?? 'websocket']();
}
