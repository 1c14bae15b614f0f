import { WIRE_RATE_HZ } from '../core/bounds.ts';
import { decodeFrame } from './pipecat/frames.ts';
import { RTVI_LABEL } from './pipecat/rtvi.ts';
import { asText, parseJson } from './wire.ts';

function isPipecatFrame(data: Buffer): boolean {
  const { audio, message } = decodeFrame(data) ?? {};
  const rateHz = audio?.audio?.length ? (audio.sampleRate ?? 0) : 0;
  return (
    (rateHz >= WIRE_RATE_HZ.min && rateHz <= WIRE_RATE_HZ.max) || Boolean(message?.data?.includes(RTVI_LABEL))
  );
}

function isTwilioEvent(data: Buffer): boolean {
  const message = parseJson(data.toString());
  const event = asText(message?.event);
  if (event === 'connected') return asText(message?.protocol) === 'Call';
  return Boolean(event === 'media' ? message?.media?.payload : event && message?.streamSid);
}

/** The protocol that one message, from either side, surely belongs to. Raw PCM can never be told for sure. */
export function protocolOf(data: Buffer, isBinary: boolean): 'pipecat' | 'twilio-stream' | undefined {
  if (isBinary) return isPipecatFrame(data) ? 'pipecat' : undefined;
  return isTwilioEvent(data) ? 'twilio-stream' : undefined;
}
