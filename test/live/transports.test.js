import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callback, readEvents, readResults } from '../support/cli.js';
import { rtvi, SOCKET_TRANSPORTS } from '../support/far-ends.js';
import { allText, healthyCall, LINE, liveProject, serve, serveAs } from '../support/live.js';

const SECRET = 'tw-4f9a8b7c6d5e';

async function run(flags, { files, env } = {}) {
  const cwd = liveProject(files);
  const finished = await callback(['run', '--out', 'out', ...flags], { cwd, env });
  return { ...finished, cwd, out: join(cwd, 'out'), results: readResults(cwd, 'out') };
}

describe.concurrent('with no config', () => {
  it('calls a Twilio stream, answers its marks, and replays over the same transport', async (test) => {
    const calls = [];
    const agent = await serveAs(test, 'twilio-stream', (call) => {
      calls.push(call);
      healthyCall(call);
      setTimeout(() => call.mark('greeted'), 100);
    });
    const scenario = {
      agent,
      caller: { script: [LINE] },
      chaos: { events: [{ dtmf: { turn: 1, digits: '4#' } }] },
    };
    const { code, output, cwd, results } = await run(['--transport', 'Twilio_Stream'], {
      files: { 'scenarios/one.yaml': scenario },
    });
    expect([code, results.calls[0].transport.name, results.calls[0].speech.agent[1].text], output).toEqual([
      0,
      'twilio-stream',
      expect.stringMatching(/table/i),
    ]);
    const events = calls[0].messages.map(({ event }) => event);
    expect(events.filter((event) => event !== 'media')).toEqual([
      'connected',
      'start',
      'mark',
      'dtmf',
      'dtmf',
      'stop',
    ]);
    // The greeting lasts over a second, and the mark waits for it.
    expect(events.indexOf('mark')).toBeGreaterThan(50);
    expect((await callback(['replay', 'one--t1'], { cwd })).output).toMatch(
      /lines: identical\n +Disturbances: +identical/,
    );
  });

  it("keeps a bot's secrets and its token out of all that it logs", async (test) => {
    const token = 'single-use-token-9d41c7';
    const onRequest = ({ headers }, response) =>
      response.end(JSON.stringify({ wsUrl: `wss://${headers.host}/ws-client`, token }));
    const echoSecrets = (call) => {
      const said = [call.request.headers.authorization, SECRET];
      call.socket.send(
        rtvi('llm-function-call-in-progress', { function_name: 'log_in', arguments: { said } }),
      );
      healthyCall(call);
      setTimeout(call.drop, 500);
    };
    const url = await serveAs(test, 'pipecat', echoSecrets, { onRequest });
    const { output, out } = await run(
      ['--agent', `${url.replace('ws', 'http')}/start`, '--transport', 'pipecat'],
      { env: { BOT_API_KEY: SECRET } },
    );
    expect(readEvents(out, 'one--t1')).toContainEqual(
      expect.objectContaining({
        type: 'tool_call',
        name: 'log_in',
        arguments: '{"said":["Bearer REDACTED","REDACTED"]}',
      }),
    );
    expect(output + allText(out)).not.toMatch(/4f9a8b7c6d5e|9d41c7/);
  });

  it('places calls again, one at a time, for an agent that takes only one', async (test) => {
    let isBusy = false;
    const url = await serve(test, (socket) => {
      if (isBusy) return socket.close(1013);
      isBusy = true;
      socket.send(Buffer.alloc(640));
      setTimeout(() => {
        isBusy = false;
        socket.close(1011, 'answered');
      }, 500);
    });
    const { results } = await run(['--agent', url, '--trials', '3']);
    expect(results.calls.map(({ reason }) => reason)).toEqual(
      Array(3).fill(expect.stringContaining('answered')),
    );
    expect(results.notices).toEqual([expect.stringContaining('one at a time')]);
  });
});

it('names the protocol that an agent seems to speak, whichever other was dialled', async (test) => {
  const cases = [];
  for (const speaks of SOCKET_TRANSPORTS) {
    const url = await serveAs(test, speaks);
    const others = [...SOCKET_TRANSPORTS, 'livekit'].filter((transport) => transport !== speaks);
    cases.push(
      ...others.map((transport) => ({ id: `${transport}-to-${speaks}`, speaks, target: { transport, url } })),
    );
  }
  const waitsToBeSpokenTo = await serveAs(test, 'twilio-stream', (call) =>
    healthyCall(call, { greeting: undefined }),
  );
  cases.push({ id: 'no-greeting', speaks: 'twilio-stream', target: { url: waitsToBeSpokenTo } });
  const onRequest = (_, response) =>
    response.end('<Response><Connect><Stream url="/"/></Connect></Response>');
  const webhook = (await serveAs(test, 'twilio-stream', healthyCall, { onRequest })).replace('ws', 'http');
  cases.push({ id: 'webhook', speaks: 'twilio-stream', target: { transport: 'pipecat', url: webhook } });

  const brief = { max_duration_s: 5.1, caller: { script: [LINE], speaks_first: true } };
  const files = {
    'callback.yaml': { targets: Object.fromEntries(cases.map(({ id, target }) => [id, target])) },
    ...Object.fromEntries(cases.map(({ id }) => [`wrong/${id}.yaml`, { agent: id, ...brief }])),
  };
  const env = { LIVEKIT_API_KEY: 'some-key', LIVEKIT_API_SECRET: SECRET };
  const { code, results } = await run(['wrong', '--concurrency', '10'], { files, env });
  const named = results.scenarios.map(({ id, reason }) => [
    id,
    /use --transport ([\w-]+),/.exec(reason)?.[1] ?? reason,
  ]);
  expect([code, Object.fromEntries(named)]).toEqual([
    2,
    Object.fromEntries(cases.map(({ id, speaks }) => [id, speaks])),
  ]);
});

it('calibrate measures each socket transport, and later results state it', async (test) => {
  const cwd = liveProject();
  const { code, output } = await callback(['calibrate'], { cwd, env: { LIVEKIT_URL: '' } });
  expect([code, output]).toEqual([
    0,
    expect.stringMatching(/websocket +[\d.]+ ms.*\n +livekit +not measured.*\n +twilio-stream +[\d.]+ ms/),
  ]);
  const url = await serveAs(test, 'pipecat', (call) => healthyCall(call, { hangUpAtTurn: 1 }));
  const ran = await callback(['run', '--agent', url, '--transport', 'pipecat', '--out', 'out'], { cwd });
  const { delay_s, calibrated_at } = JSON.parse(readFileSync(join(cwd, '.callback/cache/calibration.json')))[
    'pipecat 16000'
  ];
  expect(readResults(cwd, 'out').calls[0].transport).toEqual({ name: 'pipecat', delay_s, calibrated_at });
  expect(ran.output).toMatch(/pipecat transport's own delay of about [\d.]+ ms \(as calibrated on/);
});
