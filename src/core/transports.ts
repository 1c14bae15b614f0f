export interface TransportTraits {
  /** What the protocol is called in a sentence. */
  title: string;
  /** Whether its URL may be an HTTP one, which says where the call goes. */
  takesHttp: boolean;
  /** What it adds to each time, there and back, over loopback. `callback calibrate` replaces it. */
  usualDelayS: number;
  /** For how long one late frame keeps delaying the next ones, in the agent's jitter buffer. */
  jitterMemoryS: number;
  /** Whether calling with it sends something made from a key in the environment. */
  signsCalls: boolean;
  /** What to check when no speech comes. */
  silenceRemedy: string;
}

const SOCKET = { usualDelayS: 0.002, jitterMemoryS: 0, signsCalls: false };
const UNKNOWN_LINE = { ...SOCKET, usualDelayS: 0, takesHttp: false };

export const TRANSPORTS = {
  websocket: {
    ...SOCKET,
    title: 'raw PCM over WebSocket',
    takesHttp: false,
    silenceRemedy: "Check that it sends raw PCM16 mono at the target's sample_rate.",
  },
  livekit: {
    title: 'LiveKit',
    takesHttp: true,
    usualDelayS: 0.1,
    jitterMemoryS: 6,
    signsCalls: true,
    silenceRemedy: "See the agent's own log, as it did join the room.",
  },
  'twilio-stream': {
    ...SOCKET,
    title: 'Twilio Media Streams',
    takesHttp: true,
    usualDelayS: 0.004,
    signsCalls: true,
    silenceRemedy: 'Check that it sends media events that hold 8 kHz mu-law.',
  },
  pipecat: {
    ...SOCKET,
    title: "Pipecat's protobuf format",
    takesHttp: true,
    silenceRemedy: 'Check that its transport has audio_out_enabled and a ProtobufFrameSerializer.',
  },
  custom: {
    ...UNKNOWN_LINE,
    title: 'your own transport',
    silenceRemedy: 'Check that your transport hands on its audio, as 16 kHz mono samples.',
  },
  recording: {
    ...UNKNOWN_LINE,
    title: 'a recording',
    silenceRemedy: 'Check that the file has the agent on a channel of its own.',
  },
  text: { ...UNKNOWN_LINE, title: 'text', silenceRemedy: 'Check that it replies with text.' },
} as const satisfies Record<string, TransportTraits>;

/** All that a call can have come over. */
export type CarrierName = keyof typeof TRANSPORTS;
export const CARRIER_NAMES = Object.keys(TRANSPORTS) as CarrierName[];

/** Those that a target or a flag can name. */
export const TRANSPORT_NAMES = ['websocket', 'livekit', 'twilio-stream', 'pipecat'] as const;
export type TransportName = (typeof TRANSPORT_NAMES)[number];

export function wrongProtocolRemedy(speaks: TransportName): string {
  return `It seems to speak ${TRANSPORTS[speaks].title}: use --transport ${speaks}, or "transport: ${speaks}" in its target.`;
}
