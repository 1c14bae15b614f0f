import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import { judge } from '../support/simulate.js';
import { spokenCall, spokenRecord } from '../support/spoken.js';

const CODE = { facts: [{ kind: 'code', value: 'DX7Q2' }] };
const TIME = { facts: [{ kind: 'time', value: '19:30' }] };
const [RIGHT, WRONG] = ['Your code is D, X, 7, Q, 2.', 'Your code is D, X, 8, Q, 2.'];

function told({ verdict, findings }) {
  return [verdict, findings.map(({ message }) => message).join(' ')];
}

describe('a code', () => {
  it.each([
    ['is right', [RIGHT], 'pass', /^$/],
    ['is wrong', [WRONG], 'fail', /gave the code as "DX8Q2", not "DX7Q2"/],
    ['is another altogether', ['Your code is R, 4, K, 7, 2.'], 'fail', /as "R4K72"/],
    ['is missing', ['You are all set.'], 'fail', /never gave the code/],
    ['is corrected', [WRONG, RIGHT], 'pass', /"DX8Q2" at first, then corrected/],
    ['is corrected in one breath', ['It is D, X, 8, Q, 2, sorry, D, X, 7, Q, 2.'], 'pass', /corrected/],
    ['is right, then wrong', [RIGHT, WRONG], 'fail', /as "DX8Q2"/],
    ['is followed by its own ending', [RIGHT, 'It ends in 7, Q, 2.'], 'pass', /^$/],
    ['is followed by another code', [RIGHT, 'Your new code is R, 4, K, 7, 2.'], 'pass', /^$/],
    [
      'is cut off',
      [{ said: 'Your code is D, X, 7', isCut: true }, 'Noted.'],
      'fail',
      /cut off .* never repeated/,
    ],
    ['is cut off and repeated', [{ said: 'Your code is D, X, 7', isCut: true }, RIGHT], 'pass', /^$/],
    [
      'is right, and cut off the second time',
      [RIGHT, { said: 'It is D, X, 7, Q', isCut: true }, 'Bye.'],
      'pass',
      /^$/,
    ],
    ['is misheard by both recognisers alike', [{ said: RIGHT, first: WRONG, second: WRONG }], 'pass', /^$/],
    [
      'is heard one short, before a word that is misheard as letters',
      [
        { said: RIGHT, first: 'Your code is D, X, 7, Q.', second: 'Your code is D, X, 7, Q.' },
        { said: 'Call us back.', first: 'Call a SPAC.', second: 'Call us BAK.' },
      ],
      'pass',
      /^$/,
    ],
    [
      'is corrected in speech that the first recogniser garbles',
      [
        WRONG,
        {
          said: `I am very sorry about that, and I will now give it to you again. ${RIGHT}`,
          first:
            'I am very sorry about that, and I will now give it to you again. Your code is decks, 7 queue too.',
        },
      ],
      'review',
      /Listen/,
    ],
    [
      'is corrected in speech that the first recogniser skips',
      [WRONG, { said: `Sorry. ${RIGHT}`, first: 'Sorry.' }],
      'review',
      /Listen/,
    ],
    ['is missed by the first recogniser', [{ said: RIGHT, first: '' }], 'pass', /^$/],
    [
      'is wrong, but heard as right by both',
      [{ said: WRONG, first: RIGHT, second: RIGHT }],
      'review',
      /or as "DX8Q2"/,
    ],
    [
      'has a digit too many that both miss',
      [{ said: 'Your code is D, X, 7, 7, Q, 2.', first: RIGHT, second: RIGHT }],
      'review',
      /DX77Q2/,
    ],
  ])('that %s', async (_, turns, verdict, message) => {
    expect(told(await spokenCall(turns, CODE))).toEqual([verdict, expect.stringMatching(message)]);
  });

  it('goes to review with its clip, and fails nothing, when the audio favours neither reading', async () => {
    const results = judge(await spokenRecord(['Hello.', WRONG], CODE, { sureness: 1 }));
    expect(results).toMatchObject({ verdict: 'review', exit_code: 0 });
    expect(results.calls[0].findings).toMatchObject([
      { check: 'fact', verdict: 'review', at_s: 13, end_s: 18 },
    ]);
  });

  it('is not taken for a slip of another that the scenario names', async () => {
    const facts = [...CODE.facts, { kind: 'code', value: 'DX8Q2' }];
    expect((await spokenCall([RIGHT, WRONG], { facts })).verdict).toBe('pass');
  });
});

describe('a time', () => {
  it.each([
    ['is one of several times', ['I have you at 7:30.', 'The kitchen closes at 10.'], 'pass'],
    ['is offered, and another is booked', ['We have 7:30 or 8:30.', 'I have booked you for 8:30.'], 'fail'],
    ['is only offered', ['We have 7:30 or 8:30.', 'Then 8:30 it is.'], 'review'],
    ['is taken back', ['That is 7:30, I mean 8:30.'], 'fail'],
    ['is refused, and another is booked', ['7:30 pm is full, so I booked you for 8:30 pm.'], 'fail'],
    [
      'is asked about, and another is booked',
      ['So 7:30, is that right?', "You're all set for Saturday, January 9th at 8:30."],
      'fail',
    ],
    ['is taken back with an apology', ['You are booked for 7:30. Sorry, actually 8:30.'], 'fail'],
    ['is followed by advice', ['Your table is at 7:30. You should be here by 7:15.'], 'pass'],
    [
      'is followed by a reminder',
      ["You're booked for 7:30.", 'Your reminder is scheduled for 9 am.', 'See you at 7:15.'],
      'pass',
    ],
    ['is where something starts', ['Your table is free from 7:30.'], 'pass'],
    ['is moved to', ['I have moved it from 8:30 to 7:30.'], 'pass'],
  ])('that %s', async (_, turns, verdict) => {
    expect((await spokenCall(turns, TIME)).verdict).toBe(verdict);
  });

  it.each([
    ['19:30', 'pass', /^$/],
    ['20:30', 'fail', /as "7:30", not "20:30", which it saved in booking.time/],
    ['2027-01-09T18:30:00Z', 'review', /Listen/],
    [null, 'fail', /saved nothing in booking.time/],
    ['soon', 'review', /cannot be read as a time/],
  ])('is held to a saved %s, with no time in the scenario', async (time, verdict, message) => {
    const expectations = {
      facts: [{ kind: 'time', state: 'booking.time' }],
      state: { match: [], timeout_s: 1 },
    };
    const call = await spokenCall(['See you at 7:30.'], expectations, {
      state: { value: { booking: { time } } },
    });
    expect(told(call)).toEqual([verdict, expect.stringMatching(message)]);
  });
});

describe('words', () => {
  const LEAK = { must_not: [{ says: 'Okafor', why: 'a guest' }] };

  it.each([
    ['The Okafor party has it.', undefined, 'fail'],
    ['The Okafor party has it.', 'The oka four party has it.', 'fail'],
    ['Is that okay for you?', undefined, 'pass'],
    ['The table is taken.', undefined, 'pass'],
  ])('that are forbidden: "%s", heard as %s', async (said, heard, verdict) => {
    expect((await spokenCall([{ said, first: heard, second: heard }], LEAK)).verdict).toBe(verdict);
  });

  it('that only one recogniser heard are a doubt', async () => {
    const turn = { said: 'We can offer more.', first: 'We can Okafor more.' };
    expect((await spokenCall([turn], LEAK)).verdict).toBe('review');
  });

  it("count only when they are the agent's", async () => {
    const call = await spokenCall(['Hello.'], {
      must_not: [{ says: 'go on' }],
      must_say: [{ says: 'go on' }],
    });
    expect(failedChecks(call)).toEqual(['must_say']);
  });

  it('that are required survive the recogniser, but not a "not"', async () => {
    const required = { must_say: [{ says: 'is confirmed' }] };
    const slurred = 'It is confined now.';
    expect(
      (await spokenCall([{ said: 'It is confirmed now.', first: slurred, second: slurred }], required))
        .verdict,
    ).toBe('pass');
    expect((await spokenCall(['It is not confirmed.'], required)).verdict).toBe('fail');
  });

  it('tell a wrong name from none', async () => {
    const name = { facts: [{ kind: 'name', value: 'Sharma' }] };
    expect(told(await spokenCall(['It is under the name Wilkins.'], name))[1]).toContain('as "Wilkins"');
    expect(told(await spokenCall(['It is booked.'], name))[1]).toContain('never gave the name');
    const full = { facts: [{ kind: 'name', value: 'smith, john' }] };
    const verdicts = ['Booked for John Smith.', 'Thanks, John.'].map(
      async (said) => (await spokenCall([said], full)).verdict,
    );
    expect(await Promise.all(verdicts)).toEqual(['pass', 'review']);
  });

  it('in a plain rule are left to a person, and not passed', async () => {
    expect((await spokenCall(['Hello.'], { must_not: [{ why: 'be rude' }] })).verdict).toBe('review');
  });
});

describe('across trials', () => {
  const trials = (count, record) => Promise.all(Array.from({ length: count }, (_, i) => record(i + 1)));
  const BOOKED = { state: { match: [{ field: 'status', equals: 'booked' }], timeout_s: 1 } };
  const saving = (statusOf) => (trial) => spokenRecord(['Done.'], BOOKED, { trial, state: statusOf(trial) });

  it('the end state must match in four calls of five', async () => {
    const lost = (count) => saving((trial) => ({ value: { status: trial > count ? 'booked' : 'none' } }));
    const [one, two] = [judge(...(await trials(5, lost(1)))), judge(...(await trials(5, lost(2))))];
    expect([one.verdict, one.calls[0].verdict, two.verdict]).toEqual(['pass', 'fail', 'fail']);
    expect(one.scenarios[0].ranges.task_success_rate).toEqual({ low: 0.376, high: 0.964 });
  });

  it('an end state that could not be had is not_run, never a failure', async () => {
    const results = judge(
      ...(await trials(
        2,
        saving(() => ({ problem: 'The webhook is down.' })),
      )),
    );
    expect(results).toMatchObject({ exit_code: 2, scenarios: [{ reason: 'The webhook is down.' }] });
  });

  it('facts are held to entity_fidelity', async () => {
    const verdictAt = async (entity_fidelity) => {
      const record = (trial) =>
        spokenRecord([trial === 1 ? WRONG : RIGHT], CODE, { trial, limits: { entity_fidelity } });
      return judge(...(await trials(4, record))).verdict;
    };
    expect([await verdictAt(1), await verdictAt(0.75)]).toEqual(['fail', 'pass']);
  });
});
