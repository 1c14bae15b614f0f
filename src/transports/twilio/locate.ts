import { CallbackError } from '../../core/errors.ts';
import { redactUrl } from '../../core/secrets.ts';
import { isHttpUrl, type Target, type TwilioSettings, withScheme } from '../../core/target.ts';
import { headersFor, request, withoutLogin } from '../http.ts';
import type { Locate, Placement } from '../socket-line.ts';
import { newCall, signatureHeader, type TwilioCall } from './call.ts';
import { type Instruction, readTwiml } from './twiml.ts';
import { TwilioWire } from './wire.ts';

const MAX_REDIRECTS = 10;
const SIGNATURE_REMEDY =
  "If it checks Twilio's signature, set TWILIO_AUTH_TOKEN, and set public_url to the URL that it takes for its own";

type Stream = Extract<Instruction, { kind: 'stream' }>;

/** An agent behind a tunnel knows itself by another address than the one at which we reach it. */
class Addresses {
  readonly published: string;
  private readonly reached: URL;

  constructor({ url, twilio }: Target) {
    this.reached = new URL(url);
    const known = new URL(twilio?.publicUrl ?? url);
    // A public_url that is only a host stands for the same path on that host.
    const isBare = known.pathname === '/' && known.search === '';
    const written = isBare ? new URL(this.reached.pathname + this.reached.search, known) : known;
    this.published = withoutLogin(withScheme(written.href, isHttpUrl(url) ? 'http' : 'ws'));
  }

  /** Where to send a request that the agent has addressed to `named`. */
  reach(named: string): string {
    if (named === this.published) return this.reached.href;
    const { hostname, port, pathname, search } = new URL(named);
    // Agents write wss:// and their Host header, with or without its port, even where they have no TLS.
    const isOwn = [this.reached, new URL(this.published)].some(
      (own) => own.hostname === hostname && (port === own.port || (port === '' && own.protocol === 'http:')),
    );
    if (!isOwn) return named;
    const local = new URL(this.reached);
    Object.assign(local, { pathname, search });
    return withScheme(local.href, isHttpUrl(named) ? 'http' : 'ws');
  }
}

function resolveUrl(written: string, base: string): URL {
  const url = URL.canParse(written, base) ? new URL(written, base) : undefined;
  if (url && /^(ws|http)s?:$/.test(url.protocol)) return Object.assign(url, { hash: '' });
  throw new CallbackError('it named an address that is not a web or socket URL.', 'Check its TwiML.');
}

function formOf({ accountSid, callSid, from, to }: TwilioCall): Record<string, string> {
  return {
    AccountSid: accountSid,
    CallSid: callSid,
    ApiVersion: '2010-04-01',
    CallStatus: 'ringing',
    Direction: 'inbound',
    From: from,
    Caller: from,
    To: to,
    Called: to,
  };
}

/** Requests the voice webhook, and whatever it redirects to, until TwiML names a stream. */
async function findStream(target: Target, call: TwilioCall, placement: Placement): Promise<Stream> {
  const settings = target.twilio ?? {};
  const addresses = new Addresses(target);
  const form = formOf(call);
  let next = { url: addresses.published, method: settings.webhookMethod ?? 'POST' };
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isPost = next.method === 'POST';
    const withForm = (url: string): string =>
      isPost ? url : `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(form)}`;
    const url = addresses.reach(next.url);
    const signature = signatureHeader(settings, withoutLogin(withForm(next.url)), isPost ? form : {});
    const answer = await request(withForm(url), {
      method: next.method,
      headers: { ...headersFor(url, target), ...placement.headers, ...signature },
      body: isPost ? new URLSearchParams(form) : undefined,
      signal: placement.signal,
      refusedRemedy: SIGNATURE_REMEDY,
    });
    if (answer.location !== undefined) {
      next = {
        url: resolveUrl(answer.location, next.url).href,
        method: answer.keepsMethod ? next.method : 'GET',
      };
      continue;
    }
    const instruction = readTwiml(answer.text);
    for (const verb of instruction.skipped) placement.note(`Callback skipped the TwiML's <${verb}>.`);
    const named = resolveUrl(instruction.url, next.url).href;
    if (instruction.kind === 'stream') return { ...instruction, url: named };
    next = { url: withScheme(named, 'http'), method: instruction.method };
  }
  throw new CallbackError(`it redirected the call more than ${MAX_REDIRECTS} times.`, 'Check its TwiML.');
}

function wireFor(call: TwilioCall, settings: TwilioSettings, fromTwiml = {}): TwilioWire {
  return new TwilioWire(call, { ...fromTwiml, ...settings.parameters });
}

export function locateTwilio(target: Target): Locate {
  const settings = target.twilio ?? {};
  const addresses = new Addresses(target);
  // Loads the resampler now, while no call is waiting for a frame.
  wireFor(newCall(settings), settings);
  return async (placement) => {
    const call = newCall(settings);
    if (!isHttpUrl(target.url)) {
      const headers = signatureHeader(settings, addresses.published);
      return { url: target.url, headers, wire: wireFor(call, settings), refusedRemedy: SIGNATURE_REMEDY };
    }
    const stream = await findStream(target, call, placement);
    // Twilio drops the query of a stream's URL, so an agent that counts on one must fail here too.
    const named = withScheme(stream.url.replace(/\?.*/, ''), 'ws');
    const url = settings.streamUrl ?? addresses.reach(named);
    return {
      url,
      headers: signatureHeader(settings, withoutLogin(named)),
      wire: wireFor(call, settings, stream.parameters),
      refusedRemedy: SIGNATURE_REMEDY,
      namedBy: settings.streamUrl
        ? undefined
        : `The TwiML of ${redactUrl(target.url)} named that address; stream_url replaces it.`,
    };
  };
}
