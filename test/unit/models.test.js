import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { explain } from '../../src/core/errors.ts';
import { openModel } from '../../src/llm/model.ts';
import { serviceOf } from '../../src/llm/services.ts';
import { Spending } from '../../src/llm/spending.ts';
import { Raw, serveModel } from '../support/models.js';

const FORM = z.object({ say: z.string() });
const PROMPT = { system: 'Be brief.', messages: [{ role: 'user', text: 'Hello' }], maxTokens: 100 };
const KEY = 'the-secret-key';
const NEVER = new AbortController().signal;

async function modelOn(test, name, answer, { capUsd = 1, ...settings } = {}) {
  const { url, requests } = await serveModel(test, answer);
  const provider = { name, base_url: url, model: 'small', api_key_env: 'KEY', ...settings };
  const spending = new Spending(capUsd);
  const model = await openModel('The model', serviceOf(provider, 'providers.llm', { KEY }), spending);
  return { requests, spending, ask: () => model.fill(FORM, PROMPT, NEVER).catch(explain) };
}

const geminiLimit = (retryDelay) =>
  new Raw(429, {
    error: {
      code: 429,
      status: 'RESOURCE_EXHAUSTED',
      message: 'You exceeded your current quota.',
      details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }],
    },
  });
const LIMITS = {
  gemini: (seconds) => geminiLimit(`${seconds}s`),
  groq: (seconds) => new Raw(429, { error: { message: 'Slow down.' } }, { 'retry-after': String(seconds) }),
};

describe.concurrent.for(['gemini', 'groq'])('a model at %s', (name) => {
  it('is sent the key and the schema, and may wrap its reply', async (test) => {
    const { ask, requests } = await modelOn(
      test,
      name,
      () => '<think>{hm}</think>Sure:\n```json\n{"say": "Hi"}\n```',
    );
    expect(await ask()).toEqual({ say: 'Hi' });
    const [{ headers, schema, messages }] = requests;
    expect(headers['x-goog-api-key'] ?? headers.authorization).toContain(KEY);
    expect([schema.required, messages]).toEqual([['say'], ['Hello']]);
  });

  it('is left alone for as long as it asks', async (test) => {
    const { ask, requests } = await modelOn(test, name, (_, index) =>
      index === 0 ? LIMITS[name](1.5) : { say: 'Hi' },
    );
    expect(await ask()).toEqual({ say: 'Hi' });
    expect(requests[1].atMs - requests[0].atMs).toBeGreaterThan(1490);
  });

  it('is not waited for until tomorrow', async (test) => {
    const { ask, requests } = await modelOn(test, name, () => LIMITS[name](50_000));
    expect([await ask(), requests.length]).toEqual([expect.stringMatching(/HTTP 429.*try again later/), 1]);
  });

  it.for([
    ['', /replied with nothing/],
    ['{"say": "Hi', /broken JSON/],
    ['{"say": 3}', /wrong form, at say/],
  ])('is asked three times after the reply %j', async ([reply, cause], test) => {
    const { ask, requests } = await modelOn(test, name, (_, index) => (index < 5 ? reply : { say: 'Hi' }));
    expect([await ask(), requests.length]).toEqual([expect.stringMatching(cause), 3]);
    expect(await ask()).toEqual({ say: 'Hi' });
  });

  it('is asked again after a broken answer, but not after a refused key, which is not shown', async (test) => {
    const answers = [new Raw(200, '{"cut'), new Raw(401, { error: { message: `${KEY} is wrong.` } })];
    const { ask, requests } = await modelOn(test, name, (_, index) => answers[index]);
    expect([await ask(), requests.length]).toEqual([
      expect.stringMatching(/HTTP 401: REDACTED is wrong\. Check its key/),
      2,
    ]);
  });

  it('is given up on when it does not answer', async (test) => {
    const { ask } = await modelOn(test, name, () => new Promise(() => {}), { timeout_s: 0.1 });
    expect(await ask()).toMatch(/did not answer in 0\.1 s/);
  });

  it('gets no request that could pass the cap, however many are made at once', async (test) => {
    const settings = { capUsd: 0.5, usd_per_1k_tokens: 1 };
    const { ask, requests, spending } = await modelOn(test, name, () => ({ say: 'Hi' }), settings);
    const outcomes = await Promise.all([ask(), ask(), ask()]);
    expect([outcomes.at(-1), requests.length]).toEqual([
      expect.stringMatching(/spending cap of \$0\.5/),
      outcomes.filter(({ say }) => say).length,
    ]);
    expect(spending.summary).toContain(`$0.${requests.length}00`);
  });
});

it.for([
  ['gemini', { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } }],
  ['gemini', { candidates: [{ finishReason: 'SAFETY' }] }],
  ['groq', { choices: [{ message: { content: null }, finish_reason: 'content_filter' }] }],
])('says that %s blocked a request: %j', async ([name, body], test) => {
  const { ask, requests } = await modelOn(test, name, () => new Raw(200, body));
  expect([await ask(), requests.length]).toEqual([expect.stringMatching(/blocked the request/), 1]);
});

it('takes a pasted endpoint, with its query, and options as their types', async (test) => {
  const { url, requests } = await serveModel(test, () => 'Hi');
  const provider = {
    name: 'mine',
    base_url: `${url}/v1/chat/completions/?version=2`,
    model: 'm',
    options: { top_p: '0.5' },
  };
  const model = await openModel('The model', serviceOf(provider, 'providers.llm', {}), new Spending(0));
  expect(await model.say(PROMPT, NEVER)).toBe('Hi');
  expect(requests).toMatchObject([{ path: '/v1/chat/completions?version=2', body: { top_p: 0.5 } }]);
});
