import protobuf from 'protobufjs/light.js';

/** The fields of Pipecat's `Frame` that a call needs. A frame has exactly one of the outer ones. */
export interface Frame {
  text?: { text?: string };
  audio?: { audio?: Uint8Array; sampleRate?: number; numChannels?: number };
  transcription?: { text?: string };
  message?: { data?: string };
  interruption?: object;
}

const field = (id: number, type: string) => ({ id, type });

const FRAME = protobuf.Root.fromJSON({
  nested: {
    Text: { fields: { text: field(3, 'string') } },
    Audio: {
      fields: { audio: field(3, 'bytes'), sampleRate: field(4, 'uint32'), numChannels: field(5, 'uint32') },
    },
    Message: { fields: { data: field(1, 'string') } },
    Interruption: { fields: {} },
    Frame: {
      fields: {
        text: field(1, 'Text'),
        audio: field(2, 'Audio'),
        transcription: field(3, 'Text'),
        message: field(4, 'Message'),
        interruption: field(5, 'Interruption'),
      },
    },
  },
}).lookupType('Frame');

export function encodeFrame(frame: Frame): Uint8Array {
  return FRAME.encode(frame).finish();
}

/** `undefined` for bytes that are not protobuf. A kind of frame that is not listed here comes out empty. */
export function decodeFrame(bytes: Uint8Array): Frame | undefined {
  try {
    return FRAME.toObject(FRAME.decode(bytes));
  } catch {
    return undefined;
  }
}

// The library writes its encoder and decoder on first use, which must not be during a call.
decodeFrame(encodeFrame({ audio: {}, message: {}, text: {}, interruption: {} }));
