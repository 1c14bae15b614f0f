import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import judgeRecording from '../../bench/judge-recording.js';
import { CallerVoice } from '../../dist/src/speech/caller-voice.js';
import { ClipCache } from '../../dist/src/speech/clip-cache.js';
import { REPOSITORY } from '../support/cli.js';

const voice = new CallerVoice(new ClipCache(join(REPOSITORY, '.callback', 'cache')), { env: process.env });
afterAll(() => voice.close());

async function outcomes(text, isPhone, expectations) {
  const { readings } = await judgeRecording({
    speech: await voice.speak(text, 'af_heart', 1),
    isPhone,
    expectations,
  });
  return readings.map(([reading]) => reading?.outcome);
}

it('the real models tell a right code from a wrong one, and from one with a digit too few, by phone', async () => {
  const facts = ['K7744', 'K7754', 'K744'].map((value) => ({ facts: [{ kind: 'code', value }] }));
  expect(await outcomes('It is K, seven, seven, four, four.', true, facts)).toEqual([
    'said',
    'wrong',
    'wrong',
  ]);
});

it('the real models hear a name through its spelling, but not in words that are like it', async () => {
  const rules = [{ must_not: [{ says: 'Okafor' }] }, { facts: [{ kind: 'name', value: 'Kathryn' }] }];
  expect(await outcomes('The Okafor party has the table then.', false, rules.slice(0, 1))).toEqual(['said']);
  // Here the voice says "AH-kuh-fer", which no model prefers to write as the name.
  expect(await outcomes('Catherine Okafor has the table.', false, rules)).toEqual(['unsure', 'said']);
  expect(await outcomes('Is eight okay for you?', false, rules.slice(0, 1))).toEqual([undefined]);
});
