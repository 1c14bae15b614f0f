import { describe, expect, it } from 'vitest';
import { sentenceSaidTwice } from '../../src/analysis/repeats.ts';
import { concat } from '../../src/audio/pcm.ts';
import { isFiller } from '../../src/core/stock-phrases.ts';
import { failedChecks } from '../support/cli.js';
import {
  BARGE_IN,
  callResult,
  hearing,
  judge,
  makePlan,
  simulate,
  speech,
  withPause,
} from '../support/simulate.js';

const failuresOf = async (...args) => failedChecks(await callResult(...args));

/** An agent that only plays clips at set times. */
function playing(...moments) {
  return (clock, line) => {
    for (const [atS, action] of moments)
      clock.at(atS * 1000, () => (typeof action === 'string' ? line[action]() : line.audio(action)));
    return { hear() {} };
  };
}

describe('cut_off_caller', () => {
  const dictating = (duration_s) => ({
    script: [{ say: 'It is five five five one two', pauses: [{ at: 15, duration_s }] }],
  });

  it('fails an agent that answers in a pause, and passes one that waits', async () => {
    expect(await failuresOf(dictating(1))).toEqual(['cut_off_caller']);
    expect(await failuresOf(dictating(1), { latenciesS: [1.3] })).toEqual([]);
  });

  it('lets the agent say its own short mm-hmm', async () => {
    expect(await failuresOf(dictating(1.5), { replies: [speech(0.5), speech(3)] })).toEqual([]);
  });

  it('does not blame an agent that packet loss misled', async () => {
    const chaos = [{ type: 'packet_loss', pct: 100, from_s: 4.3, to_s: 5.3 }];
    expect(
      await failuresOf({ script: ['It is five five five one two three four five six seven'], chaos }),
    ).toEqual([]);
  });
});

describe('spurious_reply', () => {
  const [QUESTION, PUZZLED, CHECK_IN] = [speech(2), speech(3), speech(1)];
  const recognize = hearing(
    [QUESTION, 'How can I help?'],
    [PUZZLED, "Sorry, I didn't catch that."],
    [CHECK_IN, 'Are you still there?'],
  );
  const COUGH = { script: ['Bye'], chaos: [{ type: 'cough', on: 'caller_turn', turn: 1 }] };

  it('fails an answer to a cough, but not a check-in at that moment', async () => {
    expect(await failuresOf(COUGH, { replies: [PUZZLED] }, { recognize })).toEqual(['spurious_reply']);
    expect(await failuresOf(COUGH, { replies: [CHECK_IN] }, { recognize })).toEqual([]);
  });

  it('fails an agent that stops for its own echo, and passes one that is deaf to it', async () => {
    const plan = { chaos: [{ type: 'echo', level_db: -20 }], max_duration_s: 30 };
    const { findings } = await callResult(plan, { pacing: 'burst', latenciesS: [1.4], greeting: speech(4) });
    expect(findings.find(({ check }) => check === 'spurious_reply')).toMatchObject({
      verdict: 'fail',
      usual_cause: expect.stringContaining('echo'),
    });
    expect(await failuresOf(plan, { pacing: 'burst', threshold: 1000 })).toEqual([]);
  });

  it('fails a check-in that comes straight after a question', async () => {
    const agent = playing([0, QUESTION], [2.8, CHECK_IN], [6.5, QUESTION]);
    expect(await failuresOf({ script: ['Bye'] }, agent, { recognize })).toEqual(['spurious_reply']);
  });
});

describe('repeated_speech', () => {
  const SENTENCE = speech(3);
  const twice = (text) => ({ recognize: hearing([SENTENCE, text]) });
  const agent = { replies: [withPause(SENTENCE, 0.7, SENTENCE)] };

  it('fails a sentence that is said twice in one turn', async () => {
    expect(await failuresOf({}, agent, twice('I have booked that table for you.'))).toEqual([
      'repeated_speech',
    ]);
  });

  it('passes a number said twice, and the same words to each turn or as a check-in', async () => {
    expect(await failuresOf({}, agent, twice('The number to call is 202 555 0143.'))).toEqual([]);
    const chaos = [{ type: 'silence', turn: 2, duration_s: 9 }];
    expect(
      await failuresOf({ chaos }, { replies: [SENTENCE], checkInS: 3 }, twice('What else can I do for you?')),
    ).toEqual([]);
  });

  it('knows a sentence again through a misheard article, but not one with another word', () => {
    expect(
      sentenceSaidTwice('I can find the table for you now. I can find a table for you now.'),
    ).toBeDefined();
    expect(
      sentenceSaidTwice('I can find a table for you now. I can find a taxi for you now.'),
    ).toBeUndefined();
  });

  it('does not take a recogniser that loops for an agent that repeats', async () => {
    const recognize = ({ length }) =>
      length > 48_000 ? 'I have booked that table for you. '.repeat(2) : 'I have booked';
    expect(await failuresOf({}, {}, { recognize })).toEqual([]);
  });

  it('fails the rest of a cancelled reply at the start of the next, but not a new answer', async () => {
    const [OLD, NEW] = [speech(4), speech(5)];
    const verdictIfItSays = async (text) => {
      const recognize = hearing(
        [OLD, 'We have a table free at seven or at nine.'],
        [speech(1.1), 'We have a'],
        [NEW, text],
      );
      const call = (plan) =>
        simulate(makePlan(plan), { replies: [OLD, NEW], pacing: 'burst' }, { recognize });
      return failedChecks(
        judge(await call({ chaos: [BARGE_IN] }), await call({ scenario: 'clean' })).calls[0],
      );
    };
    expect(await verdictIfItSays('table free at seven. Saturday evening is fully booked.')).toEqual([
      'repeated_speech',
    ]);
    expect(await verdictIfItSays('Saturday evening is fully booked.')).toEqual([]);
    expect(
      await verdictIfItSays('We have a table free at seven or at nine on Saturday evening too, sir.'),
    ).toEqual([]);
  });
});

describe('audio_damage', () => {
  const holed = (count, gapS) =>
    concat([
      ...Array(count)
        .fill([speech(0.6, { fadeS: 0 }), new Int16Array(gapS * 16_000)])
        .flat(),
      speech(1),
    ]);
  const damageOf = async (reply, options) => {
    const { findings } = await callResult({ script: ['Hello there'] }, { replies: [reply] }, options);
    return findings
      .filter(({ check }) => check === 'audio_damage')
      .map(({ verdict, message }) => `${verdict}: ${message}`);
  };

  it('fails repeated gaps in words, notes one, and allows short ones', async () => {
    expect(await damageOf(holed(3, 0.1))).toEqual([expect.stringMatching(/^fail: .*broke up 3 times/)]);
    expect(await damageOf(holed(1, 0.1))).toEqual([expect.stringMatching(/^note/)]);
    expect(await damageOf(holed(6, 0.04))).toEqual([expect.stringMatching(/^note/)]);
  });

  it('never charges the agent with a stall of ours', async () => {
    const stalls = [5600, 6300, 7000, 7700].map((fromMs) => [fromMs, fromMs + 200]);
    expect(await damageOf(speech(4), { stalls })).toEqual([]);
  });

  it('fails clicks and clipping', async () => {
    const clicking = speech(4).map((sample, i) => (i % 8000 === 4000 ? 32_000 : sample));
    const clipped = speech(4).map((sample) => Math.max(-32_768, Math.min(32_767, sample * 8)));
    expect(await damageOf(clicking)).toEqual([expect.stringMatching(/^fail: .*8 clicks/)]);
    expect(await damageOf(clipped)).toEqual([expect.stringMatching(/^fail: .*full scale/)]);
  });

  it('only notes a rare click in much speech', async () => {
    const long = speech(40).map((sample, i) => (i % 200_000 === 100_000 ? 32_000 : sample));
    expect(await damageOf(long)).toEqual([expect.stringMatching(/^note: .*3 clicks/)]);
  });

  it('fails a voice that is slow and arrives at another rate, but not one that is only slow', async () => {
    const slow = { recognize: () => 'We will be happy to see you.' };
    const atItsOwnPace = (clock, line) => {
      const voice = speech(4);
      for (let piece = 0; piece < 133; piece++)
        clock.at(piece * 20, () => line.audio(voice.subarray(piece * 480, (piece + 1) * 480)));
      return { hear() {} };
    };
    const { findings } = await callResult({ script: ['Bye'] }, atItsOwnPace, slow);
    expect(findings).toMatchObject([
      { verdict: 'fail', message: expect.stringContaining('as 24000 Hz would') },
    ]);
    expect(await damageOf(speech(4), slow)).toEqual([]);
  });

  it('fails a bass that drawls, but not one that speaks at an easy pace', async () => {
    const tenor = speech(1.4, { fadeS: 0.1 });
    const bass = Int16Array.from({ length: 64_000 }, (_, i) => tenor[Math.floor(i * 0.35)]);
    const saying = (text) => ({ recognize: hearing([bass, text]) });
    expect(await damageOf(bass, saying('We will be very happy to see you both on Friday.'))).toEqual([
      expect.stringMatching(/^fail: .*too deep and slow/),
    ]);
    expect(await damageOf(bass, saying('We will be very happy to see you both on Friday evening.'))).toEqual(
      [],
    );
  });
});

describe('early_hangup', () => {
  const BYE = { script: ['Thanks, goodbye'] };

  it.each([
    [
      'before its goodbye has played',
      [
        [5, speech(3)],
        [5.5, 'hangUp'],
      ],
      /2\.\d\d s of its speech yet to play/,
    ],
    [
      'in the middle of a word',
      [
        [5, speech(1, { fadeS: 0 })],
        [6, 'hangUp'],
      ],
      /in the middle of/,
    ],
  ])('fails an agent that closes %s', async (_, moments, message) => {
    const { findings } = await callResult(BYE, playing([0, speech(2)], ...moments));
    expect(findings).toMatchObject([
      { check: 'early_hangup', verdict: 'fail', message: expect.stringMatching(message) },
    ]);
  });

  it('passes one that closes with only silence or a last frame unplayed', async () => {
    const padded = concat([speech(1), new Int16Array(16_000)]);
    expect(await failuresOf(BYE, playing([0, speech(2)], [5, padded], [6.1, 'hangUp']))).toEqual([]);
    expect(
      await failuresOf(BYE, playing([0, speech(2)], [5, speech(1, { fadeS: 0.1 })], [5.9, 'hangUp'])),
    ).toEqual([]);
  });
});

describe('latency_creep', () => {
  const creepOf = (latenciesS) =>
    failuresOf({ script: latenciesS.map(() => 'Go on') }, { latenciesS, replies: [speech(1)] });

  it.each([
    ['rises steadily', [0.6, 0.72, 0.84, 0.96, 1.08, 1.2], ['latency_creep']],
    ['rises in a step', [0.62, 0.6, 0.61, 1.3, 1.32, 1.29], ['latency_creep']],
    ['rises by less than 0.5 s', [0.6, 0.68, 0.76, 0.84, 0.92, 1], []],
    ['rises over only five replies', [0.6, 0.8, 1, 1.2, 1.4], []],
    ['has two slow replies at the end, as for a tool', [0.6, 0.62, 0.6, 0.65, 1.2, 1.25], []],
    ['only scatters', [0.6, 1.2, 0.7, 1.4, 0.9, 1.4], []],
    ['has one slow reply at the end', [0.7, 0.7, 0.7, 0.7, 0.7, 1.45], []],
  ])('on latency that %s', async (_, latenciesS, failed) =>
    expect(await creepOf(latenciesS)).toEqual(failed),
  );
});

it.each([
  ['Let me check that for you.', true],
  ['Sure, one moment, please.', true],
  ['Let me check, yes, we have a table at seven.', false],
  ['Okay, let me look that up, please tell me your account number.', false],
  ['Hold on to your ticket.', false],
])('takes "%s" for a filler: %s', (text, is) => expect(isFiller(text)).toBe(is));

it.each([
  ['I would be glad to help you. Which day? I would be glad to help you, which day?', true],
  ['We have a slot on Monday at 9. We have a slot on Monday at 9:30.', false],
  ['We have a slot on Monday at nine. We have a slot on Sunday at nine.', false],
  ['Do not drive after the test. I repeat. Do not drive after the test.', false],
])('takes "%s" for a repeat: %s', (text, is) => expect(sentenceSaidTwice(text) !== undefined).toBe(is));
