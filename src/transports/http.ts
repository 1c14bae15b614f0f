import { CallbackError } from '../core/errors.ts';
import { type Target, withScheme } from '../core/target.ts';
import { asText, parseJson } from './wire.ts';

/** Twilio's own limit on a TwiML document is 64 kB. */
const MAX_ANSWER_BYTES = 2 ** 20;
const HEADERS_REMEDY = "Check the target's headers_env";

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening there. Start it, or check the URL',
  ENOTFOUND: 'the host name is not known. Check the URL',
  EAI_AGAIN: 'the host name could not be looked up. Check the URL and the network',
  ECONNRESET:
    'it dropped the connection during the handshake. Check whether the URL needs TLS (wss://, https://)',
  EPROTO: 'it does not speak TLS. Try ws:// in place of wss://',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS. Drop the "s" from the start of the URL',
};

/** Why a connection could not be made, to follow "Cannot connect to …:". */
export function networkCause(error: unknown): string {
  const { cause = error } = error as Error;
  const { code = '', message } = cause as NodeJS.ErrnoException;
  return Object.hasOwn(NETWORK_CAUSES, code) ? `${NETWORK_CAUSES[code]} (${code})` : message;
}

export function statusRemedy(status: number, refusedRemedy = HEADERS_REMEDY): string {
  if (status === 401) return refusedRemedy;
  // FastAPI turns a socket with an unknown path away with this status too.
  if (status === 403) return `Check the URL's path. ${refusedRemedy}`;
  return status >= 500 ? "See the agent's own log" : "Check the URL's path";
}

export function withoutLogin(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?]*@/, '$1');
}

/** A target's headers hold secrets, so they go to its own server and to no other that it names. */
export function headersFor(url: string, target: Target): Record<string, string> {
  const originOf = (address: string): string => new URL(withScheme(address, 'http')).origin;
  const own = [target.url, target.twilio?.streamUrl ?? target.url].map(originOf);
  return own.includes(originOf(url)) ? target.headers : {};
}

function loginHeader(url: string): Record<string, string> {
  const { username, password } = new URL(url);
  if (!username && !password) return {};
  const login = decodeURIComponent(`${username}:${password}`);
  return { Authorization: `Basic ${Buffer.from(login).toString('base64')}` };
}

async function boundedText({ body }: Response): Promise<string> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const piece of body ?? []) {
    length += piece.length;
    if (length > MAX_ANSWER_BYTES)
      throw new CallbackError('its answer is over 1 MiB.', "Check the URL's path.");
    pieces.push(piece);
  }
  return new Blob(pieces as BlobPart[]).text();
}

interface Request {
  method: string;
  headers: Record<string, string>;
  body?: BodyInit;
  signal: AbortSignal;
  refusedRemedy?: string;
}

interface Answer {
  text: string;
  /** Where it redirects to. Following is left to the caller, who must sign each request anew. */
  location?: string;
  keepsMethod: boolean;
}

/** One request that comes before a call. What it throws continues "Cannot connect to …:". */
export async function request(url: string, { headers, refusedRemedy, ...init }: Request): Promise<Answer> {
  const response = await fetch(withoutLogin(url), {
    ...init,
    headers: { ...loginHeader(url), ...headers },
    redirect: 'manual',
  });
  const { status } = response;
  const text = await boundedText(response);
  const location =
    status >= 300 && status < 400 ? (response.headers.get('location') ?? undefined) : undefined;
  if (response.ok || location) return { text, location, keepsMethod: status >= 307 };
  const refusal = parseJson(text);
  const why = asText(refusal?.detail) ?? asText(refusal?.error);
  throw new CallbackError(
    `it answered HTTP ${status}${why ? ` ("${why}")` : ''}.`,
    `${statusRemedy(status, refusedRemedy)}.`,
  );
}
