import * as fc from 'fast-check';
import twilio from 'twilio';
import { describe, expect, it } from 'vitest';
import { decodeMuLaw, encodeMuLaw } from '../../src/audio/mu-law.ts';
import { toBytes } from '../../src/audio/pcm.ts';
import { encodeWav } from '../../src/audio/wav.ts';
import { explain } from '../../src/core/errors.ts';
import { PcmWire } from '../../src/transports/pcm-wire.ts';
import { RtviReader } from '../../src/transports/pipecat/rtvi.ts';
import { PipecatWire } from '../../src/transports/pipecat/wire.ts';
import { protocolOf } from '../../src/transports/protocol-of.ts';
import { newCall, signatureHeader } from '../../src/transports/twilio/call.ts';
import { readTwiml } from '../../src/transports/twilio/twiml.ts';
import { TwilioWire } from '../../src/transports/twilio/wire.ts';
import { MU_LAW, protobuf, rtvi } from '../support/far-ends.js';
import { KNOWN_SPEECH } from '../support/known-speech.js';

const SEEDED = { seed: 4, numRuns: 500 };

describe('mu-law', () => {
  it('agrees with another implementation on every sample and every byte', () => {
    const samples = Int16Array.from({ length: 65_536 }, (_, i) => i - 32_768);
    expect(Buffer.from(encodeMuLaw(samples)).equals(MU_LAW.byteOf)).toBe(true);
    expect(decodeMuLaw(Uint8Array.from({ length: 256 }, (_, byte) => byte))).toEqual(MU_LAW.sampleOf);
  });

  it('keeps digital silence silent', () => {
    expect([encodeMuLaw(new Int16Array(1))[0], decodeMuLaw(Uint8Array.of(0xff))[0]]).toEqual([0xff, 0]);
  });
});

describe("Twilio's signature", () => {
  it("is what Twilio's own library expects, for any fields", async () => {
    const forms = fc.dictionary(fc.stringMatching(/^[A-Za-z]{1,8}$/), fc.string({ unit: 'grapheme' }));
    await fc.assert(
      fc.property(forms, fc.string({ minLength: 1 }), (form, authToken) => {
        const url = 'https://agent.example/voice?lang=en';
        expect(signatureHeader({ authToken }, url, form)).toEqual({
          'X-Twilio-Signature': twilio.getExpectedTwilioSignature(authToken, url, form),
        });
      }),
      SEEDED,
    );
  });

  it('is left out with no token', () => {
    expect(signatureHeader({}, 'https://agent.example/voice')).toEqual({});
  });
});

describe('TwiML', () => {
  it("gives back any parameters that Twilio's own library wrote", async () => {
    const text = fc.stringMatching(/^[ -~é😀]{1,20}$/u);
    await fc.assert(
      fc.property(text, text, (name, value) => {
        const response = new twilio.twiml.VoiceResponse();
        response.say('One moment.');
        response.connect().stream({ url: 'wss://agent.example/media' }).parameter({ name, value });
        const { parameters, ...rest } = readTwiml(response.toString());
        expect(rest).toEqual({ kind: 'stream', url: 'wss://agent.example/media', skipped: ['Say'] });
        expect(Object.entries(parameters)).toEqual([[name, value]]);
      }),
      SEEDED,
    );
  });

  it('is read as people write it, with a BOM, CRLF, comments and a blank first line', () => {
    const xml = `\ufeff\r\n <?xml version="1.0"?>\r\n<Response><!-- hi -->\r\n<Connect>\r\n<Stream url=' /ws '/></Connect></Response>`;
    expect(readTwiml(xml)).toMatchObject({ kind: 'stream', url: '/ws' });
  });

  it.each([
    ['<Response><Start><Stream url="wss://a"/></Start></Response>', /only <Start><Stream>/],
    ['<Response><Reject/></Response>', /comes to <Reject>/],
    ['<Response><Connect><ConversationRelay url="wss://a"/></Connect></Response>', /<ConversationRelay>/],
    ['<Response><Connect><Stream>wss://a</Stream></Connect></Response>', /<Stream> with no url/],
    ['<Response/>', /has no stream/],
    ['<html><body>Hello</body></html>', /<html>, not TwiML/],
    ['{"ok":true}', /not XML/],
    ['', /not XML/],
    [
      '<!DOCTYPE a [<!ENTITY b SYSTEM "file:///nothing">]><Response><Redirect>&b;</Redirect></Response>',
      /not XML/,
    ],
  ])('names what is wrong with %s', (xml, cause) => {
    const problemWith = () => {
      try {
        return readTwiml(xml);
      } catch (error) {
        return explain(error);
      }
    };
    expect(problemWith()).toMatch(cause);
  });
});

describe('a Twilio stream', () => {
  const call = newCall({});
  const { streamSid } = call;
  const decode = (wire, message) => wire.decode(Buffer.from(JSON.stringify(message)), false);

  it('numbers its messages in one sequence, as strings', () => {
    const wire = new TwilioWire(call, { lang: 'en' });
    const frame = new Int16Array(320);
    const mark = decode(wire, { event: 'mark', streamSid, mark: { name: 'done' } });
    const sent = [
      ...wire.opening(),
      wire.audio(frame),
      wire.key('#'),
      wire.audio(frame),
      mark.reply(),
      ...wire.closing(),
    ];
    const ids = {
      accountSid: expect.stringMatching(/^AC[0-9a-f]{32}$/),
      callSid: expect.stringMatching(/^CA[0-9a-f]{32}$/),
    };
    const mediaFormat = { encoding: 'audio/x-mulaw', sampleRate: 8000, channels: 1 };
    const payload = Buffer.alloc(160, 0xff).toString('base64');
    const events = [
      ['start', { ...ids, streamSid, tracks: ['inbound'], mediaFormat, customParameters: { lang: 'en' } }],
      ['media', { track: 'inbound', chunk: '1', timestamp: '0', payload }],
      ['dtmf', { track: 'inbound_track', digit: '#' }],
      ['media', { track: 'inbound', chunk: '2', timestamp: '20', payload }],
      ['mark', { name: 'done' }],
      ['stop', ids],
    ];
    expect(sent.map((text) => JSON.parse(text))).toEqual([
      { event: 'connected', protocol: 'Call', version: '1.0.0' },
      ...events.map(([event, body], i) => ({
        event,
        streamSid,
        sequenceNumber: String(i + 1),
        [event]: body,
      })),
    ]);
  });

  it.each(['media', 'mark', 'clear'])('does not act on a %s that Twilio would reject', (event) => {
    expect(decode(new TwilioWire(call, {}), { event, media: { payload: '/w==' } })).toMatchObject({
      kind: 'garbage',
      what: expect.stringContaining('streamSid'),
    });
  });
});

describe("Pipecat's frames", () => {
  const audioFrame = (bytes, rateHz, channels) =>
    protobuf({ 2: protobuf({ 3: bytes, 4: rateHz, 5: channels }) });
  const decode = (bytes) => new PipecatWire(16_000).decode(Buffer.from(bytes), true);

  it('are the bytes that Pipecat itself writes', () => {
    const bytes = new PipecatWire(16_000).audio(Int16Array.of(1, 2));
    expect(Buffer.from(bytes).toString('hex')).toBe('120b1a040100020020807d2801');
    expect(decode(Buffer.from('2a00', 'hex'))).toEqual({ kind: 'clear' });
  });

  it('carry audio at its own rate, in stereo, or behind a WAV header', () => {
    expect(decode(audioFrame(Buffer.alloc(1920), 24_000, 1)).samples).toHaveLength(640);
    expect(decode(audioFrame(toBytes(Int16Array.of(10, 30, -2, -4)), 16_000, 2)).samples).toEqual(
      Int16Array.of(20, -3),
    );
    expect(decode(audioFrame(encodeWav(Int16Array.of(5, 6)), 16_000, 1)).samples).toEqual(
      Int16Array.of(5, 6),
    );
    expect(decode(audioFrame(Buffer.alloc(2), 1, 1)).kind).toBe('garbage');
  });

  it('may be of a kind that is new, once the bot has shown that it speaks Pipecat', () => {
    const wire = new PipecatWire(16_000);
    const novel = protobuf({ 9: 'new' });
    expect(decode(novel).kind).toBe('garbage');
    wire.decode(rtvi('bot-ready'), true);
    expect(wire.decode(novel, true).kind).toBe('ignored');
  });

  it('log each sentence once, whichever messages a release sends it in', () => {
    const reader = new RtviReader();
    const reports = [
      ['bot-llm-text', { text: 'Hi' }],
      ['bot-transcription', { text: 'Hi there.' }],
      ['bot-output', { text: 'Hi there.', spoken_status: 'new' }],
      ['bot-output', { text: 'Hi there.', spoken_status: 'completed' }],
      ['user-transcription', { text: 'Hel', final: false }],
      ['user-transcription', { text: 'Hello', final: true }],
      ['llm-function-call-stopped', { tool_call_id: '1', cancelled: true }],
      ['error', { error: 'No key' }],
    ].flatMap(([type, data]) => reader.read(JSON.stringify({ label: 'rtvi-ai', type, data })) ?? []);
    expect(reports).toMatchObject([
      { type: 'agent_transcript', speaker: 'agent', text: 'Hi there.' },
      { type: 'agent_transcript', speaker: 'caller', text: 'Hello' },
      { type: 'tool_call', phase: 'cancelled', id: '1' },
      { type: 'agent_message', text: expect.stringContaining('No key') },
    ]);
  });
});

describe('any wire', () => {
  const call = newCall({});
  const wires = [new PcmWire(24_000), new TwilioWire(call, {}), new PipecatWire(16_000)];
  const json = fc.jsonValue({ maxDepth: 2 });
  const twilioLike = fc.record({
    event: fc.constantFrom('media', 'mark', 'clear'),
    streamSid: fc.constant(call.streamSid),
    media: json,
    mark: json,
  });
  const rtviTypes = fc.constantFrom('bot-output', 'user-transcription', 'llm-function-call-stopped');
  const messages = fc.oneof(
    fc.uint8Array().map((bytes) => [Buffer.from(bytes), true]),
    fc.oneof(json, twilioLike).map((value) => [Buffer.from(JSON.stringify(value)), false]),
    fc.tuple(rtviTypes, json).map(([type, data]) => [rtvi(type, data), true]),
  );

  it('reads whatever it is sent without throwing', async () => {
    await fc.assert(
      fc.property(messages, (message) => {
        protocolOf(...message);
        for (const wire of wires) expect(wire.decode(...message).kind).toBeTypeOf('string');
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  it('never takes a piece of raw speech for another protocol', async () => {
    const bytes = Buffer.from(toBytes(KNOWN_SPEECH));
    await fc.assert(
      fc.property(fc.nat(bytes.length), fc.nat(2000), (from, length) => {
        expect(protocolOf(bytes.subarray(from, from + length), true)).toBeUndefined();
      }),
      { ...SEEDED, numRuns: 5000 },
    );
  });
});
