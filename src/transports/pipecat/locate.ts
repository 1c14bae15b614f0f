import { StreamResampler } from '../../audio/resample.ts';
import { CallbackError } from '../../core/errors.ts';
import { redactUrl } from '../../core/secrets.ts';
import { isAgentUrl, isHttpUrl, type Target, withScheme } from '../../core/target.ts';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { request } from '../http.ts';
import type { Endpoint, Locate, Placement } from '../socket-line.ts';
import { asText, parseJson } from '../wire.ts';
import { PipecatWire } from './wire.ts';

const USUAL_BOT_RATE_HZ = 24_000;

/** The runner names the address that it listens on, and writes wss:// for any but localhost, even with no TLS. */
function reachable(named: URL, asked: URL): string {
  const isOwn = named.port === asked.port && [asked.hostname, '0.0.0.0'].includes(named.hostname);
  return isOwn ? new URL(named.pathname + named.search, asked).href : named.href;
}

/** Asks the `/start` endpoint of Pipecat's runner for a socket, and for the token that it may want. */
async function startSession(target: Target, { headers, signal }: Placement): Promise<Omit<Endpoint, 'wire'>> {
  const answer = await request(target.url, {
    method: 'POST',
    headers: { ...target.headers, ...headers, 'Content-Type': 'application/json' },
    body: JSON.stringify({ transport: 'websocket' }),
    signal,
  });
  const session = parseJson(answer.text);
  const [url = '', token] = [asText(session?.wsUrl), asText(session?.token)];
  if (!isAgentUrl(url) || !URL.canParse(url)) {
    throw new CallbackError('its answer has no wsUrl.', "Give the bot's /start URL, or its ws:// URL.");
  }
  return {
    url: withScheme(reachable(new URL(url), new URL(target.url)), 'ws'),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    secrets: token ? [token] : [],
    namedBy: `${redactUrl(target.url)} named that address.`,
  };
}

export function locatePipecat(target: Target): Locate {
  // Loads the resampler now, while no call is waiting for a frame.
  new StreamResampler(USUAL_BOT_RATE_HZ, SAMPLE_RATE_HZ);
  return async (placement) => {
    const socket = isHttpUrl(target.url) ? await startSession(target, placement) : { url: target.url };
    return { ...socket, wire: new PipecatWire(target.sampleRateHz) };
  };
}
