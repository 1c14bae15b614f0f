import { readFile } from 'node:fs/promises';
import { ownWavSamples } from '../audio/wav.ts';
import { DEAF_LISTENER } from '../core/line.ts';
import { isHttpUrl, type Target, withScheme } from '../core/target.ts';
import { FRAME_MS, FRAME_SAMPLES, SAMPLE_RATE_HZ } from '../core/time.ts';
import { TRANSPORTS, type TransportName } from '../core/transports.ts';
import { KNOWN_SPEECH } from '../speech/live-vad.ts';
import { withoutLogin } from '../transports/http.ts';
import { openTransport } from '../transports/index.ts';
import type { DialOptions } from '../transports/transport.ts';

const PROBE_CALL_ID = 'probe';
const SOCKET_PROTOCOLS = ['twilio-stream', 'pipecat', 'websocket'] as const;
const SERVER_WAIT_MS = 2000;
/** Time for the caller's sentence, and for the answer of an agent that does not greet. */
const ANSWER_WAIT_MS = 5000;

/** With no token, LiveKit answers "OK" at its root and refuses at this path. An agent's own server does not do both. */
async function serverKind(url: string, signal: AbortSignal): Promise<'livekit' | 'other' | 'absent'> {
  const get = (path: string): Promise<Response> =>
    fetch(new URL(path, withoutLogin(withScheme(url, 'http'))), {
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(SERVER_WAIT_MS)]),
    });
  try {
    const validation = await get('/rtc/validate');
    await validation.body?.cancel();
    return validation.status === 401 && (await (await get('/')).text()) === 'OK' ? 'livekit' : 'other';
  } catch (error) {
    // A bare WebSocket server may drop a request that is no upgrade.
    const wasDropped = /UND_ERR_SOCKET|ECONNRESET|^HPE_/.test(
      ((error as Error).cause as { code?: string })?.code ?? '',
    );
    return wasDropped ? 'other' : 'absent';
  }
}

/** Says one sentence in the target's protocol, and resolves to the protocol that the answer is in. */
async function tryProtocol(
  target: Target & { transport: TransportName },
  options: DialOptions,
  signal: AbortSignal,
): Promise<TransportName | undefined> {
  const speech = ownWavSamples(await readFile(KNOWN_SPEECH.path));
  const transport = await openTransport(target, options);
  const { promise: answered, resolve: answer } = Promise.withResolvers<TransportName | undefined>();
  let speaking: NodeJS.Timeout | undefined;
  let position = 0;
  const sendFrame = (): void => {
    const frame = new Int16Array(FRAME_SAMPLES);
    frame.set(speech.subarray(position, position + FRAME_SAMPLES));
    position += FRAME_SAMPLES;
    line.send(frame);
  };
  const line = transport.dial(PROBE_CALL_ID, {
    ...DEAF_LISTENER,
    opened() {
      speaking = setInterval(sendFrame, FRAME_MS);
    },
    audio: () => answer(target.transport),
    report: ({ type }) => type === 'agent_state' && answer(target.transport),
    closed: ({ speaks }) => answer(speaks),
  });
  const giveUp = (): void => answer(undefined);
  const deadline = setTimeout(giveUp, ANSWER_WAIT_MS);
  signal.addEventListener('abort', giveUp);
  const speaks = await answered;
  signal.removeEventListener('abort', giveUp);
  clearTimeout(deadline);
  clearInterval(speaking);
  await line.hangUp();
  await transport.close();
  return speaks;
}

/**
 * An agent that is dialled in the wrong protocol mostly says nothing, so the only way to learn the right one is
 * to try the others. This places up to three short calls to the same URL.
 */
export async function guessProtocol(
  target: Target,
  options: DialOptions,
  signal: AbortSignal,
): Promise<TransportName | undefined> {
  const ifOther = (speaks: TransportName) => (speaks === target.transport ? undefined : speaks);
  const kind = await serverKind(target.url, signal);
  if (kind === 'livekit') return ifOther(kind);
  if (kind === 'absent') return undefined;
  const fitsUrl = (transport: TransportName): boolean =>
    !isHttpUrl(target.url) || TRANSPORTS[transport].takesHttp;
  for (const transport of SOCKET_PROTOCOLS.filter(ifOther).filter(fitsUrl)) {
    if (signal.aborted) break;
    const speaks = await tryProtocol({ ...target, transport, sampleRateHz: SAMPLE_RATE_HZ }, options, signal);
    if (speaks) return ifOther(speaks);
  }
  return undefined;
}
