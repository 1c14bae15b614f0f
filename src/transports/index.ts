import type { Target } from '../core/target.ts';
import { CustomCall } from './custom-line.ts';
import { PcmWire } from './pcm-wire.ts';
import { type Locate, SocketLine } from './socket-line.ts';
import type { DialOptions, Transport } from './transport.ts';

type Open = (target: Target, options: DialOptions) => Promise<Transport>;

function overSocket(prepare: (target: Target) => Promise<Locate>): Open {
  return async (target, options) => {
    const locate = await prepare(target);
    return {
      dial: (callId, listener) => new SocketLine(target, locate, options, callId, listener),
      close: async () => {},
    };
  };
}

async function locatePcm({ url, sampleRateHz }: Target): Promise<Locate> {
  // Loads the resampler now, while no call is waiting for a frame.
  new PcmWire(sampleRateHz);
  return async () => ({ url, wire: new PcmWire(sampleRateHz) });
}

type Spoken = Exclude<Target['transport'], 'text'>;

/** Each loads its libraries only when it is used. */
const OPENERS: Record<Spoken, Open> = {
  websocket: overSocket(locatePcm),
  'twilio-stream': overSocket(async (target) => (await import('./twilio/locate.ts')).locateTwilio(target)),
  pipecat: overSocket(async (target) => (await import('./pipecat/locate.ts')).locatePipecat(target)),
  livekit: async (target, options) =>
    new (await import('./livekit/transport.ts')).LiveKitTransport(target, options),
  custom: async ({ custom }, options) => ({
    dial: (callId, listener) => new CustomCall(custom!, options, callId, listener),
    close: async () => {},
  }),
};

export function openTransport(target: Target, options: DialOptions): Promise<Transport> {
  return OPENERS[target.transport as Spoken](target, options);
}
