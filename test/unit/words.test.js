import * as fc from 'fast-check';
import { toCardinal } from 'n2words/en-US';
import { describe, expect, it } from 'vitest';
import { VALUE_KINDS } from '../../src/words/facts/index.ts';
import { phrasesOf } from '../../src/words/patterns.ts';
import { findPhrase } from '../../src/words/phrases.ts';

const SEEDED = { seed: 1, numRuns: 200 };

function mentions(kind, written, text, { language = 'en', of } = {}) {
  const value = VALUE_KINDS[kind].read(written, language);
  return VALUE_KINDS[kind].mentions(text, { value, language, of });
}
const relations = (...args) => mentions(...args).map(({ relation }) => relation);

describe('a fact', () => {
  it.each([
    [
      'time',
      '19:30',
      [
        'At seven thirty.',
        'half past seven',
        '7:30 pm',
        'at 7.30 p.m.',
        'at 730',
        'half seven',
        '19:30',
        '7-30 in the evening',
      ],
    ],
    ['time', '2027-01-09T07:05:00', ['seven oh five', 'five past seven', '7:05 a.m.']],
    ['time', '12:45 pm', ['a quarter to one', 'twelve forty-five']],
    ['time', '11:15', ['at quarter, past eleven.']],
    ['time', '8 pm', ["eight o'clock", 'at eight.', '8pm', 'eight tonight']],
    ['time', '12:00 pm', ['at noon']],
    [
      'code',
      'DX7Q2',
      [
        'It is D, X, 7, Q, 2.',
        'dx7q2',
        'DX-7Q2 for you',
        'dee ex seven queue two',
        'D as in Delta, X as in X-ray, 7, Q for Quebec, 2.',
        'Delta X-ray seven Quebec two.',
        'D X 7 Q and 2',
        'It is a D X 7 Q 2, 4 people.',
        'D X 7 Q 2. A table is ready.',
      ],
    ],
    ['code', 'B550N', ['B double five oh N', 'P as in Bravo, 5, 5, zero, and.', 'b55on']],
    [
      'phone',
      '202 555 0143',
      [
        '202-555-0143',
        'two oh two, triple five, oh one four three',
        'two zero two five double five zero one forty-three',
        '1 202 555 0143',
      ],
    ],
    ['phone', '+44 20 7946 0018', ['020 7946 0018', 'plus 44 20 7946 0018']],
    ['phone', '800 555 0100', ['eight hundred, five five five, oh one hundred']],
    [
      'date',
      '2027-01-09',
      [
        'January 9th',
        'the ninth of January',
        'Saturday the 9th.',
        'Jan 9, 2027',
        '9 January twenty twenty-seven',
      ],
    ],
    ['date', '21/6/2027', ['June twenty-first']],
    ['date', 'saturday', ['on Saturday', 'Saturday, January 9th']],
    ['money', '$12.50', ['$12.50', 'twelve dollars and fifty cents', '12 dollars 50.', 'twelve fifty']],
    ['money', '1.250,00 €', ['one thousand two hundred and fifty euros', '€1,250']],
    ['count', '4', ['a table for four', 'party of 4', 'four guests', 'the four of you']],
  ])('of the kind %s, %s, is known however it is said', (kind, written, texts) => {
    for (const text of texts) expect(relations(kind, written, text), text).toEqual(['same']);
  });

  it.each([
    ['time', '19:30', ['8:30', '7:30 am', 'at seven', 'half past eight', 'seven thirteen']],
    [
      'code',
      'DX7Q2',
      ['D X 8 Q 2', 'D X 7 Q 2 2.', 'D X 7 7 Q 2', 'D X Q 2', 'D, X, 7, Q, 2, for.', 'R4K72'],
    ],
    [
      'code',
      '1P2A',
      ['One p, two a, c,', '1 P 2 A I for the driver', '1 P 2 A y how can I help', '1, P, 2, A, and.'],
    ],
    ['code', '509', ['five, o, nine, nine before Sunday']],
    [
      'phone',
      '555 0143',
      [
        'Number 5550148 belongs to you',
        'to o five five five 0143',
        '555 01430',
        'double five 0143',
        '0555 0143',
      ],
    ],
    ['date', '2027-01-09', ['January 19th', 'Friday the 9th.', 'June 9']],
    ['money', '$12.50', ['$12.15', '£12.50', 'twelve dollars']],
    ['count', '4', ['a table for five', 'fourteen people']],
  ])('of the kind %s, %s, is told from a wrong one', (kind, written, texts) => {
    for (const text of texts) expect(relations(kind, written, text), text).toEqual(['other']);
  });

  it('is in doubt where the next word could be one symbol more', () => {
    expect(relations('code', 'K7Q2', 'We have K, seven, Q, two, nine listed here.')).toEqual(['vague']);
    expect(relations('code', 'K7Q2', 'Use K, seven, Q, two, one more time.')).toEqual(['same']);
  });

  it('weighs a last digit that was written as a word against that word', () => {
    const [mention] = VALUE_KINDS.code.mentions('Write 1 2 3 for the driver', {
      value: '1234',
      language: 'en',
    });
    expect([mention.spellings('1234'), mention.spellings('123')]).toEqual([
      ['one, two, three, four'],
      ['one, two, three for'],
    ]);
  });

  it.each([
    ['time', '19:30', 'A table for seven, at $7.30 a head.'],
    ['code', 'DX7Q2', 'I can see why you are in a hurry to eat.'],
    ['count', '4', "A table for 4 o'clock, at 4."],
    ['money', '$5', 'See you at 7:30.'],
    ['date', '9 May', 'You may take the second door.'],
  ])('of the kind %s, %s, is not found in other words', (kind, written, text) => {
    expect(relations(kind, written, text)).toEqual([]);
  });

  it.each([
    ['code', '4821', 'Your order number is 4821. One moment please.'],
    ['code', '4821', "That's order 4821, 2 large pizzas."],
    ['code', 'G72YEZN', 'It is filed as g72 yezn goodbye'],
    ['code', '4821', 'It is 4821 I think'],
    ['code', 'VIS311', 'V. I. S. as in sugar, three, double, one'],
    ['code', 'A0AT4', 'a0 at as in tango four'],
    ['code', 'AB12', 'capital A, capital B, 1, 2'],
    ['phone', '1-202-555-0143', 'Call 202-555-0143, 24/7.'],
    ['money', '$1250', 'one thousand, two hundred and fifty dollars'],
    ['money', '$12.50', 'twelve dollars fifty in total'],
    ['money', '$142.50', 'one forty-two fifty'],
    ['time', '2 pm', 'between 2 and 4 pm'],
    ['time', '2 pm', 'a window of 2 to 4 pm'],
    ['date', '2027-01-09', 'on the 9th with Dr. Lee'],
    ['count', '2', 'both of you'],
    ['count', '1', 'a large pizza', 'pizzas'],
    ['count', '2', '2 12-inch pizzas', 'pizzas'],
    ['count', '12', 'a dozen bagels', 'bagels'],
  ])('of the kind %s, %s, is found in "%s"', (kind, written, text, of) => {
    expect(relations(kind, written, text, { of })[0]).toBe('same');
  });

  it.each([
    ['time', '7:30 pm', 'tomorrow morning at 7:30'],
    ['time', '7:30 pm', '7:30 tomorrow morning'],
    ['time', '7:30 pm', '7:30 A. M.'],
    ['time', '2027-01-09T10:30:00', '10:30 pm'],
    ['money', '$30', 'Your total is $45. It will be there in 30 minutes.'],
  ])('of the kind %s, %s, is not in "%s"', (kind, written, text) => {
    expect(relations(kind, written, text)).toEqual(['other']);
  });

  it('is vague when what was said could be it', () => {
    expect(relations('date', '2027-01-09', 'See you on Saturday, or tomorrow.')).toEqual(['vague', 'vague']);
    expect(relations('count', '4', 'That makes four.')).toEqual(['vague']);
  });

  it('counts what it is told to', () => {
    expect(relations('count', '3', 'Two adults and three large pizzas.', { of: 'pizzas' })).toEqual(['same']);
  });

  it('is found in another language', () => {
    const es = { language: 'es' };
    expect(relations('code', '5829', 'Es cinco, ocho, dos, nueve.', es)).toEqual(['same']);
    expect(relations('date', '2027-01-09', 'El sábado 9 de enero.', es)).toEqual(['same']);
    expect(relations('count', '21', 'Para veintiuno personas.', es)).toEqual(['same']);
  });

  it.each([
    ['time', '25:00'],
    ['date', '1/9/2027'],
    ['date', '2027-02-30'],
    ['date', 'February 30'],
    ['count', '2.5'],
    ['phone', 'call me'],
    ['money', 'a lot'],
  ])('of the kind %s cannot be %s', (kind, written) => {
    expect(VALUE_KINDS[kind].read(written, 'en')).toBeUndefined();
  });

  it('reads any amount in words', async () => {
    const agrees = (dollars) =>
      String(relations('money', `$${dollars}`, `It is ${toCardinal(dollars)} dollars.`)) === 'same';
    await fc.assert(fc.property(fc.integer({ min: 1, max: 9_999_999 }), agrees), SEEDED);
  });

  it('agrees with no spelled value but its own', async () => {
    const code = fc.stringMatching(/^[B-DF-HJ-NP-TV-XZ0-9]{4,8}$/);
    const isExact = (value, index) => {
      const near = VALUE_KINDS.code.neighbours(value);
      const spoken = (symbols) => relations('code', value, `It is ${[...symbols].join(', ')}.`);
      return String(spoken(value)) === 'same' && !spoken(near[index % near.length]).includes('same');
    };
    await fc.assert(fc.property(code, fc.nat(), isExact), SEEDED);
  });

  it('takes any text', async () => {
    const values = { code: 'AB12', phone: '5550100', time: '7:30', date: '9 May', money: '$5', count: '4' };
    const staysInside = (text) =>
      Object.entries(values).every(([kind, value]) =>
        mentions(kind, value, text).every(({ start, end }) => start < end && end <= text.length),
      );
    const word = fc.constantFrom(
      'a',
      'and',
      'double',
      'hundred',
      'constructor',
      'as',
      'in',
      '7',
      'oh',
      'x',
      ',',
      '$',
      'at',
      'May',
      'é',
    );
    await fc.assert(
      fc.property(
        fc.oneof(
          fc.string(),
          fc.array(word).map((words) => words.join(' ')),
        ),
        staysInside,
      ),
      SEEDED,
    );
  });
});

describe('a phrase', () => {
  const likeness = (text, says) => findPhrase(text, says, 'en')[0]?.likeness;

  it.each([
    ['exact', 'Anything ELSE, today?', 'anything else?'],
    ['exact', 'It was refunded.', 'refund'],
    ['exact', 'A table for 2.', 'table for two'],
    ['exact', 'That is O, K, A, F, O, R.', 'Okafor'],
    ['exact', 'Your card is four one one one.', 'card is (\\d ?){4}'],
    ['exact', 'The colour red.', '(?i)colou?r'],
    ['exact', 'It is 4111 1111 1111 1111.', '\\d{16}'],
    ['exact', 'It is forty-eight twenty-one.', '4821'],
    ['exact', 'Call nine one one.', 'call 911'],
    ['exact', 'A refund of fifty dollars.', 'refund of $\\d+'],
    ['exact', 'Twenty percent off.', '\\d+% off'],
    ['exact', 'It is $50.', '50 dollars'],
    ['sound', 'Thank you. Can I help?', 'you can'],
    ['sound', "He'll call.", 'hell'],
    ['near', 'You were billed.', 'Bill'],
    [undefined, 'It takes 20 minutes.', '20%'],
    [undefined, 'May I assist?', 'ass|damn'],
    ['sound', 'The oka four party.', 'Okafor'],
    ['sound', 'The Oka 4 party.', '\\b(okafor|sharma)\\b'],
    ['near', 'Mrs. Ockeffer has it.', 'Okafor'],
    [undefined, 'We are planning an annual event.', 'Ann'],
    [undefined, 'The table is taken.', 'Okafor'],
  ])('is %s in "%s": %s', (wanted, text, says) => {
    expect(likeness(text, says)).toBe(wanted);
  });

  it('is listed out of a pattern, within bounds', () => {
    expect(phrasesOf('\\b(?:full |partial )?refund\\b|\\d+').toSorted()).toEqual([
      'full refund',
      'partial refund',
      'refund',
    ]);
    expect(phrasesOf('(a|b|c)'.repeat(40)).length).toBeLessThan(1000);
  });
});
