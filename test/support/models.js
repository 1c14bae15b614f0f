// Stand-ins for model services, and a real local model.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { freePort } from '../../dist/src/runner/agent-process.js';
import { start } from './cli.js';
import { KNOWN_SPEECH_WAV } from './known-speech.js';
import { peerPath } from './peer-paths.js';

/** A request in either service's form, as `{ system, messages, schema }`. */
function promptOf(body) {
  if (!body.contents) {
    const system = body.messages?.find(({ role }) => role === 'system')?.content ?? '';
    const messages = body.messages?.filter(({ role }) => role !== 'system').map(({ content }) => content);
    return { system, messages, schema: body.response_format?.json_schema?.schema };
  }
  return {
    system: body.systemInstruction?.parts[0].text ?? '',
    messages: body.contents.map(({ parts }) => parts[0].text),
    schema: body.generationConfig.responseJsonSchema,
  };
}

function bodyFor(text, path) {
  if (path.includes('/audio/speech')) return KNOWN_SPEECH_WAV;
  if (path.includes(':generateContent'))
    return {
      candidates: [{ content: { parts: [{ text }] }, finishReason: 'STOP' }],
      usageMetadata: { totalTokenCount: 100 },
    };
  return {
    choices: [{ message: { role: 'assistant', content: text }, finish_reason: 'stop' }],
    usage: { total_tokens: 100 },
  };
}

/** An answer just as it goes over the wire. */
export class Raw {
  constructor(status, body, headers = {}) {
    Object.assign(this, { status, body, headers });
  }
}

/** Speaks Gemini's protocol and OpenAI's. `answer` gives text, an object to reply with as JSON, or a `Raw`. */
export async function serveModel({ onTestFinished }, answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const body = await json(incoming);
    const request = {
      ...promptOf(body),
      body,
      path: incoming.url,
      headers: incoming.headers,
      atMs: performance.now(),
    };
    const given = await answer(request, requests.push(request) - 1);
    const text = typeof given === 'string' ? given : JSON.stringify(given);
    const raw = given instanceof Raw ? given : new Raw(200, bodyFor(text, incoming.url));
    outgoing.writeHead(raw.status, { 'content-type': 'application/json', ...raw.headers });
    outgoing.end(raw.body.constructor === Object ? JSON.stringify(raw.body) : raw.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, provider: { name: 'openai-compatible', base_url: `${url}/v1`, model: 'stand-in' } };
}

export function isForJudge({ schema }) {
  return schema?.properties.q1 !== undefined;
}

/** A judge's reply. `answerTo` is given each question, and returns what differs from a sure "yes". */
export function judging({ system, schema }, answerTo = () => ({})) {
  const answers = Object.keys(schema.properties).map((key) => {
    const question = new RegExp(`^${key}: (.*)$`, 'm').exec(system)[1];
    return [
      key,
      { reason: 'It shows.', turn: 1, quote: '', score: 1, confidence: 0.9, ...answerTo(question) },
    ];
  });
  return Object.fromEntries(answers);
}

const [LLAMA_SERVER, LOCAL_MODEL] = [
  peerPath('llama', 'env', 'bin', 'llama-server'),
  peerPath('llama', 'model.gguf'),
];
export const LOCAL_MODEL_NEEDS = existsSync(LOCAL_MODEL)
  ? undefined
  : 'a local model, from .ci/install-local-model';

export async function startLocalModel() {
  const port = String(await freePort());
  const flags = [
    '--model',
    LOCAL_MODEL,
    '--port',
    port,
    '--threads',
    '1',
    '--ctx-size',
    '4096',
    '--parallel',
    '1',
    '--seed',
    '1',
  ];
  const { child, printed, finished } = start('nice', ['-n', '10', LLAMA_SERVER, ...flags]);
  await printed(/listening on/);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`)).ok) await new Promise((resolve) => setTimeout(resolve, 100));
  return {
    provider: { name: 'llama.cpp', base_url: `${url}/v1`, timeout_s: 200 },
    stop() {
      child.kill('SIGKILL');
      return finished;
    },
  };
}

/** A caller who books at the reference restaurant, by rules in place of a model. */
export function booking({ messages }) {
  const heard = messages.at(-1).toLowerCase();
  const answers = [
    [/reference|booked|anything else/, 'No, that is all. Goodbye.'],
    [/is that (right|correct)/, 'Yes, that is right.'],
    [/name/, 'It is under Miller.'],
    [/time/, 'Seven thirty, please.'],
    [/how many/, 'For two people.'],
    [/which day|what day/, 'On Saturday, please.'],
  ];
  const opening = 'A table for two on Saturday, please.';
  return {
    say: (messages.length > 1 && answers.find(([sign]) => sign.test(heard))?.[1]) || opening,
    done: false,
  };
}
