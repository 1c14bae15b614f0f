import { describe, expect, it } from 'vitest';
import { openTransport } from '../../src/transports/index.ts';
import { CLAUSES, holdTo } from '../support/contract.js';
import { listenAs, SOCKET_TRANSPORTS } from '../support/far-ends.js';
import { joinRooms, LIVEKIT_NEEDS, startLiveKit } from '../support/livekit.js';
import { describeUnless } from '../support/peers.js';

const TARGET = { label: 'contract', sampleRateHz: 16_000, headers: {} };

function overSocket(transport) {
  return {
    listen: (onCall) => listenAs(transport, onCall),
    open: (url, options) => openTransport({ ...TARGET, transport, url }, options),
  };
}

describe.concurrent.each(SOCKET_TRANSPORTS)('%s', (transport) => {
  it.each(Object.entries(CLAUSES))('%s', (_, clause) => holdTo(clause, overSocket(transport)));
});

describeUnless(LIVEKIT_NEEDS, 'livekit', () => {
  it.for(Object.entries(CLAUSES))('%s', async ([, clause], { onTestFinished }) => {
    const server = await startLiveKit();
    onTestFinished(server.stop);
    const { LIVEKIT_API_KEY: apiKey, LIVEKIT_API_SECRET: apiSecret } = server.env;
    const livekit = { apiKey, apiSecret, roomPrefix: 'callback', joinTimeoutS: 30 };
    const keepTrackAlive = (call) => call.audio(new Int16Array(3200));
    await holdTo(clause, {
      listen: (onCall) =>
        joinRooms(server, (call) => {
          keepTrackAlive(call);
          onCall(call);
        }),
      open: (url, options) => openTransport({ ...TARGET, transport: 'livekit', url, livekit }, options),
    });
    if (server.child.killed) return;
    expect(await server.rooms.listRooms()).toEqual([]);
  });
});

describe.concurrent('an adapter that is broken on purpose', () => {
  const quieter = (samples) => samples.map((sample) => sample / 2);
  const atHalfRate = (samples) => samples.filter((_, i) => i % 2 === 0);
  const FAULTS = [
    ['loses the call id', /which call/, { callId: 'other' }],
    [
      'sends too quietly',
      /caller's audio/,
      { line: (line) => ({ send: (frame) => line.send(quieter(frame)) }) },
    ],
    [
      'mistakes the rate',
      /agent's audio/,
      { listener: ({ audio }) => ({ audio: (samples) => audio(atHalfRate(samples)) }) },
    ],
    ['ignores a clear', /a clear/, { listener: () => ({ clear() {} }) }],
    ['swallows keys', /keys/, { line: () => ({ press() {} }) }],
    ['never hangs up', /caller hangs up/, { line: () => ({ async hangUp() {} }) }],
    [
      'calls a hang-up a fault',
      /agent's hang-up/,
      { listener: ({ closed }) => ({ closed: () => closed({ reason: 'connection_lost' }) }) },
    ],
    [
      'calls a fault a hang-up',
      /broken line/,
      { listener: ({ closed }) => ({ closed: () => closed({ reason: 'agent_hangup' }) }) },
    ],
  ];

  it.each(FAULTS)('fails the contract if it %s', async (_, title, fault) => {
    const sound = overSocket('twilio-stream');
    const open = async (url, options) => {
      const { dial, close } = await sound.open(url, options);
      const brokenDial = (callId, listener) => {
        const line = dial(fault.callId ?? callId, { ...listener, ...fault.listener?.(listener) });
        const whole = {
          send: (frame) => line.send(frame),
          press: (key) => line.press(key),
          hangUp: () => line.hangUp(),
        };
        return { ...whole, ...fault.line?.(line) };
      };
      return { dial: brokenDial, close };
    };
    const [, clause] = Object.entries(CLAUSES).find(([name]) => title.test(name));
    await expect(holdTo(clause, { ...sound, open, patienceMs: 2000 })).rejects.toMatchObject({
      name: 'AssertionError',
    });
  });
});
