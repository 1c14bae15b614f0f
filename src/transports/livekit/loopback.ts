import { DEAF_LISTENER, type Line } from '../../core/line.ts';
import type { Target } from '../../core/target.ts';
import type { DialOptions, Transport } from '../transport.ts';
import { CALLER_IDENTITY, LiveKitTransport } from './transport.ts';

/** No worker has this name, and naming one keeps automatic dispatch from sending the user's own agent. */
const ECHO = 'callback-echo';

export function liveKitLoopback(target: Target, options: DialOptions): Transport {
  const { apiKey, apiSecret, roomPrefix, joinTimeoutS } = target.livekit!;
  const livekit = { apiKey, apiSecret, roomPrefix, joinTimeoutS, agentName: ECHO, agentIdentity: ECHO };
  const transport = new LiveKitTransport({ ...target, launch: undefined, livekit }, options);
  transport.onRoom = async (room) => {
    const seat = await transport.server.seat(room, ECHO);
    const echo: Line = transport.pool.join(
      { ...seat, hears: CALLER_IDENTITY },
      { ...DEAF_LISTENER, trackAudio: (_, samples) => echo.send(samples), closed: () => void echo.hangUp() },
    );
  };
  return transport;
}
