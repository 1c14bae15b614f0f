import { text } from 'node:stream/consumers';
import twilio from 'twilio';
import { describe, expect, it } from 'vitest';
import { DEAF_LISTENER } from '../../src/core/line.ts';
import { openTransport } from '../../src/transports/index.ts';
import { serveAs } from '../support/live.js';

const TOKEN = 'twilio-token-51f0';
const streamTo = (url) =>
  `<Response><Connect><Stream url="${url}"><Parameter name="from" value="twiml"/></Stream></Connect></Response>`;

/** An agent whose webhook `answer`s with TwiML, or with `[status, headers]`. Resolves to what it saw of one call. */
async function ring(test, answer, settings = () => ({})) {
  const requests = [];
  let onCall;
  const onRequest = async (request, response) => {
    const seen = { url: request.url, method: request.method, headers: request.headers };
    requests.push({ ...seen, form: Object.fromEntries(new URLSearchParams(await text(request))) });
    const answered = await answer(seen);
    if (Array.isArray(answered)) response.writeHead(...answered).end();
    else response.end(answered);
  };
  const socketUrl = await serveAs(test, 'twilio-stream', (call) => onCall({ call }), { onRequest });
  const { host } = new URL(socketUrl);
  const { url = `http://${host}/voice?lang=en`, headers = {}, ...more } = settings(host);
  const target = {
    label: 'a',
    transport: 'twilio-stream',
    url,
    headers,
    twilio: { authToken: TOKEN, ...more },
  };
  const { dial } = await openTransport(target, { runId: 'run', scrub: (said) => said });
  let line;
  const outcome = await new Promise((resolve) => {
    onCall = resolve;
    line = dial('one--t1', { ...DEAF_LISTENER, closed: resolve });
  });
  await line.hangUp();
  return { ...outcome, requests, host };
}

const isSigned = ({ headers, form = {} }, url) =>
  twilio.validateRequest(TOKEN, headers['x-twilio-signature'], url, form);

describe.concurrent('a Twilio voice webhook', () => {
  it("is signed as Twilio's own library expects, and its stream is dialled with no query", async (test) => {
    const { call, requests, host } = await ring(
      test,
      ({ headers }) => streamTo(`wss://${headers.host}/media?lost=1`),
      () => ({ parameters: { extra: 'target' } }),
    );
    expect(isSigned(requests[0], `http://${host}/voice?lang=en`)).toBe(true);
    expect(requests[0]).toMatchObject({
      form: { CallSid: call.start.callSid, Direction: 'inbound' },
      headers: { 'x-callback-call-id': 'one--t1' },
    });
    expect([call.request.url, isSigned(call.request, `wss://${host}/media`)]).toEqual(['/media', true]);
    expect(call.start.customParameters).toEqual({ from: 'twiml', extra: 'target' });
  });

  it('is signed for its public URL, and followed here through both kinds of redirect', async (test) => {
    const answers = {
      '/voice': [307, { location: '/moved' }],
      '/moved': '<Response><Pause/><Redirect method="GET">https://agent.example/last</Redirect></Response>',
      '/last': streamTo('wss://agent.example/media'),
    };
    const { call, requests } = await ring(
      test,
      ({ url }) => answers[url.split('?')[0]],
      () => ({ publicUrl: 'https://agent.example' }),
    );
    expect(
      requests.map((request) => [request.method, isSigned(request, `https://agent.example${request.url}`)]),
    ).toEqual([
      ['POST', true],
      ['POST', true],
      ['GET', true],
    ]);
    expect(isSigned(call.request, 'wss://agent.example/media')).toBe(true);
  });

  it("does not hand the target's headers to another server that its TwiML names", async (test) => {
    let elsewhere;
    const other = await serveAs(test, 'twilio-stream', (call) => {
      elsewhere = call.request.headers;
      call.hangUp();
    });
    const { requests } = await ring(
      test,
      () => streamTo(other),
      () => ({ headers: { Authorization: 'Bearer mine' } }),
    );
    expect([requests[0].headers.authorization, elsewhere.authorization]).toEqual(['Bearer mine', undefined]);
  });

  it('can have its stream replaced, which is then dialled as written', async (test) => {
    const { call } = await ring(
      test,
      () => streamTo('wss://None/ws'),
      (host) => ({ streamUrl: `ws://${host}/ws?kept=1` }),
    );
    expect(call.request.url).toBe('/ws?kept=1');
  });

  it('is not needed for a socket URL, which keeps its query and is signed', async (test) => {
    const { call, requests, host } = await ring(
      test,
      () => '',
      (own) => ({ url: `ws://${own}/media?kept=1` }),
    );
    expect([requests, call.request.url, isSigned(call.request, `ws://${host}/media?kept=1`)]).toEqual([
      [],
      '/media?kept=1',
      true,
    ]);
  });

  it.for([
    ['refuses the signature', () => [403], /HTTP 403.*TWILIO_AUTH_TOKEN.*public_url/],
    ['crashes', () => [500], /HTTP 500.*own log/],
    ['redirects for ever', () => '<Response><Redirect>/voice</Redirect></Response>', /more than 10 times/],
    ['answers without end', () => 'x'.repeat(2 ** 21), /over 1 MiB/],
    ['names a file', () => streamTo('file:///stream'), /not a web or socket URL/],
  ])('is no connection if it %s', async ([, answer, cause], test) => {
    expect(await ring(test, answer)).toMatchObject({
      reason: 'no_connection',
      detail: expect.stringMatching(cause),
    });
  });
});
