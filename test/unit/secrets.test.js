import { expect, it } from 'vitest';
import { redactUrl, scrubber } from '../../src/core/secrets.ts';

it.each([
  ['ws://127.0.0.1:8765', 'ws://127.0.0.1:8765'],
  ['ws://localhost/call?lang=en&rate=16000&delay=0.5', 'ws://localhost/call?lang=en&rate=16000&delay=0.5'],
  ['wss://agent.example/call?token=abc&lang=en', 'wss://agent.example/call?token=REDACTED&lang=en'],
  ['wss://agent.example/call?k=Zx81aQ', 'wss://agent.example/call?k=REDACTED'],
  ['wss://ann:hunter2@agent.example/', 'wss://REDACTED@agent.example/'],
  ['wss://agent.example/call/0f8fad5bd9cb469fa16570867728950e', 'wss://agent.example/call/REDACTED'],
])('shows %s as %s', (url, shown) => {
  expect(redactUrl(url)).toBe(shown);
});

it('masks known secrets and secret-looking variables, in each spelling, and nothing else', () => {
  const scrub = scrubber({ OPENAI_API_KEY: 'sk-a/b"c12345', HOME: '/home/somebody' }, ['Bearer t0ken']);
  const text = 'sk-a/b"c12345 sk-a%2Fb%22c12345 sk-a/b\\"c12345 t0ken /home/somebody';
  expect(scrub(text)).toBe('REDACTED REDACTED REDACTED REDACTED /home/somebody');
});
