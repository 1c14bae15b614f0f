import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mismatches } from '../../src/analysis/end-state.ts';
import { formatProblem } from '../../src/core/errors.ts';
import { loadProject } from '../../src/scenario/project.ts';
import { loadScenarios } from '../../src/scenario/scenarios.ts';
import { makeProject } from '../support/cli.js';

const CALLER =
  'caller: {script: ["Hi, I\'d like to book a table, please.", It\'s DX7Q2., Thanks. Goodbye.]}\n';

function load(text) {
  const problems = [];
  const file = join(makeProject({ 'a.yaml': text.startsWith('caller') ? text : CALLER + text }), 'a.yaml');
  const [scenario] = loadScenarios([file], loadProject(undefined, {}, problems), problems);
  return { ...scenario, problems: problems.map(formatProblem).join('\n') };
}

describe('an end state', () => {
  const STATE = {
    Status: 'Booked',
    hour: 19,
    paid: false,
    time: '9:30',
    at: '2027-01-09T19:30',
    ref: 'R4K72',
    total: 1.1 * 3,
    price: '42.50',
    note: null,
    rows: [{ partySize: 2 }],
    order: { count: 2 },
  };
  const unmet = (match) =>
    mismatches(STATE, load(`expect: {state: {webhook: /verify, match: ${match}}}`).expectations.state.match);

  it.each([
    '{Status: booked, hour: 19.0, paid: no, time: "09:30"}',
    '{hour_between: [19, 21], time: {between: ["9:00", "10:00"]}, at: {Between: [2027-01-01, 2027-01-09]}}',
    '{Status: {one-of: [moved, booked]}, ref: {pattern: "^[A-Z]\\\\d"}}',
    '{at: {between: [7 pm, "20:00"]}, time: 9:30 am, total: 3.3, price: 42.5}',
    '{rows: {count: 1}, rows.0.partySize: 2, missing: {count: 0}, order: {count: 2}}',
    '{rows: [{partySize: 2}], note: null, error: {absent: true}, ref: {absent: false}}',
  ])('meets %s', (match) => expect(unmet(match)).toEqual([]));

  it.each([
    ['{Status: moved}', 'Status is "Booked", and should be "moved"'],
    ['{status: booked}', 'status is missing, and should be "booked"'],
    ['{hour_between: [20, 100]}', 'hour is 19, and should be between 20 and 100'],
    [
      '{at: {between: ["20:00", "21:00"]}}',
      'at is "2027-01-09T19:30", and should be between 20:00 and 21:00',
    ],
    ['{rows: {count: 2}}', 'rows is a list of 1, and should be a list of 2'],
    ['{ref: null}', 'ref is "R4K72", and should be absent'],
    ['{paid: {absent: true}}', 'paid is false, and should be absent'],
    ['{constructor: {pattern: .}}', 'constructor is missing, and should be a match for "."'],
  ])('fails %s', (match, clause) => expect(unmet(match)).toEqual([clause]));
});

describe('a scenario', () => {
  it("reads callback-voice's facts and rules", () => {
    const { expectations } = load(`expect:
      entities_spoken: [DX7Q2, Saturday, 7:30 PM, table for 2, {count: 5, of: people, label: party}, {kind: phone, value: 98100 12345}]
      must_not: [be rude, {says: okafor, why: a guest}]`);
    expect(expectations.facts.map(({ kind }) => kind)).toEqual([
      'code',
      'text',
      'time',
      'text',
      'count',
      'phone',
    ]);
    expect(expectations.must_not).toEqual([{ why: 'be rude' }, { says: 'okafor', why: 'a guest' }]);
  });

  it('keeps no state source in a plan but a plain path', () => {
    const pathOf = (source) =>
      load(`expect: {state: {${source}, match: {a: 1}}}`).expectations.state.webhook_path;
    const sources = [
      'webhook: /api/v1/verify',
      'webhook: "/verify?key=1"',
      'webhook: "https://example.com/a"',
      'command: cat a',
    ];
    expect(sources.map(pathOf)).toEqual(['/api/v1/verify', undefined, undefined, undefined]);
  });

  it('expands the shorthand for a tough caller', () => {
    expect(load('chaos: {noise: High, cuts_in: often, long_pauses: several}').chaos).toMatchObject([
      { type: 'noise', params: { snr_db: 8 } },
      { type: 'barge_in', params: { on: 'agent_reply', times: 3, after_s: [1, 2.5] } },
      { type: 'silence', params: { times: 3, duration_s: [6, 10] } },
    ]);
  });

  it('has its lines changed by its events', () => {
    const { script } = load(
      `chaos: {events: [rate_change: {turn: 2, rate: 1.3}, pause: {turn: 2}, ask_for_human: {turn: 3}]}`,
    );
    expect(script[0].changed_by).toBeUndefined();
    expect([script[1].say.slice(script[1].pauses[0].at), script[1].rate]).toEqual(['Q 2.', 1.3]);
    expect(script[2]).toMatchObject({ say: expect.stringContaining('a person'), rate: 1.3 });
  });

  it.each([
    ['terse', /^Book a table\.$/],
    ['hesitant', /^U[mh], hi, I'd like/],
    ['rambling', /^.{40,} hi, I'd like/],
  ])('speaks in the style %s, but says goodbye plainly', (style, firstLine) => {
    const { script } = load(CALLER.replace('{', `{style: ${style}, `));
    expect(script.map(({ say }) => say)).toEqual([
      expect.stringMatching(firstLine),
      expect.stringContaining('DX7Q2'),
      'Thanks. Goodbye.',
    ]);
    expect(script[0].pauses?.length).toBe(style === 'hesitant' ? 1 : undefined);
  });

  it('numbers the lines of its branches from top to bottom', () => {
    const { script, branches } = load(
      'caller: {script: [a, {if: x, then: [b, {if: y, then: c}], else: d}, wait_for: z, e]}',
    );
    expect(script.map(({ say, wait_for }) => say + (wait_for?.says ?? ''))).toEqual([
      'a',
      'b',
      'c',
      'd',
      'ez',
    ]);
    expect(branches).toEqual([
      { says: 'x', first_line: 2, else_line: 4, end_line: 5 },
      { says: 'y', first_line: 3, else_line: 4, end_line: 4 },
    ]);
  });

  it.each([
    [
      'expect: {entities_spoken: [date: 1/9/2027]}',
      /:2:\d+: "1\/9\/2027" cannot be read as a date.*either of two days/,
    ],
    ['expect: {entities_spoken: [{code: A1, time: "7"}]}', /needs exactly one of/],
    ['expect: {entities_spoken: [time: {state: t}]}', /Add expect.state/],
    ['expect: {must_not: [says: "a(b"]}', /not a valid pattern/],
    ['expect: {must_say: ["a|"]}', /would match any reply/],
    ['expect: {state: {webhook: /v}}', /Nothing is asked/],
    ['expect: {state: {webhook: //host/v, match: {a: 1}}}', /must start with http/],
    ['expect: {state: {match: {a: 1}}}', /either "webhook" or "command"/],
    ['expect: {state: {webhook: /v, match: {a_between: [1]}}}', /"between" for a takes two values/],
    ['expect: {state: {webhook: /v, match: {a: {betwen: [1, 2]}}}}', /Did you mean "between"/],
    ['expect: {state: {webhook: /v, match: {a: {gte: 2}}}}', /"gte" is no test/],
    ['chaos: {noise: hihg}', /Did you mean "high"/],
    ['chaos: {noise: {snr_db: 99}}', /at most 60/],
    ['chaos: {events: [cough: {on: connect, turn: 1}]}', /happens once/],
    ['chaos: {events: [cough: {turn: 1, after_s: [2, 1]}]}', /lower number first/],
    ['chaos: {events: [pause: {turn: 1, after: pizza}]}', /has no words after "pizza"/],
    ['chaos: {events: [change_mind: {turn: 1}]}', /either "say" or "audio"/],
    ['caller: {script: [a, wait_for: b]}', /none follows/],
    ['caller: {script: [{if: a, say: b}]}', /is a branch/],
    ['caller: {script: [{if: a, then: [{sya: b}]}]}', /Did you mean "say"/],
    ['caller: {script: [a], language: klingon}', /not a known language/],
    [
      'caller: {script: [a], language: Spanish}\nchaos: {events: [repeat_request: {turn: 1}]}',
      /would speak English/,
    ],
  ])('refuses %s', (text, message) => expect(load(text).problems).toMatch(message));
});
