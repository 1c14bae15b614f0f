import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { keysIn } from '../../src/authoring/directions.ts';
import { piecesOf } from '../../src/authoring/formats/free-text.ts';
import { importTests } from '../../src/library/authoring.ts';
import { makeProject } from '../support/cli.js';
import { serveModel } from '../support/models.js';

const sample = (name) => readFileSync(new URL(`../imports/${name}`, import.meta.url));
const SHEET = String(sample('steps.csv'));
const NO_MODEL = { providers: { llm: { name: 'gemini', api_key_env: 'NO_SUCH_KEY' } } };

/** Each test's scenario by its id, with what was left out of it. */
async function imported(name, content, { config = NO_MODEL, files } = {}) {
  const root = makeProject({ 'callback.yaml': config, [name]: content, ...files });
  const { scenarios } = await importTests(join(root, name), { config: join(root, 'callback.yaml') });
  return Object.fromEntries(
    scenarios.map(({ name: title, file, left_out }) => {
      const { id = title, ...data } = file ? parse(readFileSync(file, 'utf8'), { schema: 'failsafe' }) : {};
      return [id, { ...data, left_out }];
    }),
  );
}

describe('a sheet', () => {
  it('gives a script with real keys, waits and criteria', async () => {
    const left_out = ['the column "Notes"'];
    expect(await imported('steps.csv', SHEET)).toEqual({
      'billing-menu': {
        caller: {
          script: [
            { wait_for: 'Press 1 for billing', press: '1' },
            { wait_for: 'Enter your account number', press: '0042#' },
          ],
        },
        expect: { must_say: ['Your balance is $12.50'] },
        left_out,
      },
      'cafe-booking': {
        caller: { script: ['A table for two, please', { wait_for: 'Which day?', say: 'Saturday' }] },
        chaos: { events: [{ silence: { turn: '2', duration_s: '6' } }] },
        expect: { should: ['After the caller says "Saturday": Confirms the day and the number of people'] },
        left_out,
      },
    });
  });

  const separated = (mark) => SHEET.replace(/,(?! please)/g, mark);
  it.each([
    ['a BOM and CRLF', `\ufeff${SHEET.replaceAll('\n', '\r\n')}`],
    ['UTF-16 and tabs', Buffer.from(`\ufeff${separated('\t')}`, 'utf16le')],
    ['semicolons, which it names', `sep=;\n${separated(';')}`],
    ['a title and empty rows', `Phone tests, 2027\n\n${SHEET.replace('\nCafé', '\n,,,\n\nCafé')}`],
    [
      'other headings',
      SHEET.replace('Test,Caller says,Agent should say', ' TEST CASE ,user_input,Expected Response:'),
    ],
    ['a name only in its first row', SHEET.replace(/^Billing menu(?=,[PE])/gm, '')],
    ['a Markdown fence', `\`\`\`csv\n${SHEET}\`\`\`\n`],
    ['its columns in another order', SHEET.replace(/^([^,]*),(.*),([^,]*),([^,\n]*)$/gm, '$3,$4,$1,$2')],
    ['its headings again', SHEET.replace('\nCafé', `\n${SHEET.split('\n')[0]}\nCafé`)],
  ])('reads the same with %s', async (_, text) => {
    expect(await imported('steps.csv', text)).toEqual(await imported('steps.csv', SHEET));
  });

  it('reads the same from a workbook, whose other sheets may put the prompt first', async () => {
    const { keys, ...rest } = await imported('steps.xlsx', sample('steps.xlsx'));
    expect(rest).toEqual(await imported('steps.csv', SHEET));
    expect(keys.caller.script).toEqual([
      { wait_for: 'Main menu', press: '2' },
      { wait_for: 'What time?', say: '19:30' },
    ]);
  });

  it.each([
    ['Test,Caller says\na,Hello, you\n', /steps\.csv:2:1: This row has more cells/],
    ['Test,Caller says\na,"Hello\n', /steps\.csv:\d+:1: Quote Not Closed/],
    ['Who,What\na,b\n', /without a model, and NO_SUCH_KEY is not set/],
  ])('is refused with the cause: %j', async (text, cause) => {
    await expect(imported('steps.csv', text)).rejects.toThrow(cause);
  });
});

it.each([
  ['Press 1 for billing', '1'],
  ['[DTMF: 1234#]', '1234#'],
  ['caller presses star then nine', '*9'],
  ['#', '#'],
  ['1234', undefined],
  ['Press office, please', undefined],
  ['Enterprise 5', undefined],
])('finds in %j the keys %j', (step, keys) => expect(keysIn(step)).toBe(keys));

describe("another tool's file", () => {
  it('voicetest tests', async () => {
    expect(await imported('tests.json', sample('voicetest-tests.json'))).toMatchObject({
      'refund-too-late': {
        caller: {
          persona: expect.stringContaining('You are Ms Miller.'),
          goal: 'Get a refund after 40 days.',
        },
        expect: { should: ['Explains the limit of 30 days', 'Stays polite'] },
        left_out: expect.arrayContaining(['tool_mocks']),
      },
      'reference-given': {
        expect: { must_say: ['reference \\(case\\)', 'REF-.*-[0-9]'], must_not: [{ says: 'password' }] },
        left_out: expect.arrayContaining([expect.stringMatching(/USER: hello/)]),
      },
    });
  });

  it('voicetest results and Retell calls', async () => {
    const turns = (...pairs) => pairs.map(([role, content]) => ({ role, content }));
    const transcript = turns(
      ['system', 'Rules'],
      ['user', 'Hi.'],
      ['user', 'No'],
      ['assistant', 'Yes?'],
      ['user', '007'],
    );
    const results = [
      { test_name: 'A', transcript, metric_results: [{ metric: 'Greets', threshold: 0.9 }] },
      { test_name: 'B', transcript: [] },
    ];
    expect(await imported('run.json', { run_id: 'r', results })).toMatchObject({
      a: {
        caller: { speaks_first: 'true', script: ['Hi. No', '007'] },
        expect: { should: [{ text: 'Greets', threshold: '0.9' }] },
      },
      B: { left_out: [expect.stringMatching(/caller\.script is missing/)] },
    });
    const whole = [
      ...turns(['agent', 'Hello'], ['user', 'Sales (inaudible speech)'], ['agent', 'Code?']),
      ...['4', '#'].map((digit) => ({ role: 'dtmf', digit })),
    ];
    const call = { call_id: 'call_1', transcript_object: [], transcript_with_tool_calls: whole };
    expect((await imported('calls.json', [{ event: 'call_ended', call }])).call_1.caller).toEqual({
      script: ['Sales', { press: '4#' }],
    });
  });

  it('an autovoiceevals suite', async () => {
    const scenario = {
      id: 'EVAL_01',
      voice_characteristics: { pace: 'very fast', tone: 'angry', background_noise: 'none' },
      caller_script: ['[traffic noise] Hello there', '[sighs] Book me in [coughs]'],
      agent_should_not: ['invent hours'],
    };
    for (const file of [{ eval_suite: [scenario], experiments: [{}] }, { experiments: [{ scenario }] }])
      expect((await imported('out.json', file)).eval_01).toMatchObject({
        caller: { speaking_rate: '1.25', script: ['Hello there', 'Book me in'] },
        chaos: { noise: { bed: 'street' }, events: [{ cough: { turn: '1' } }] },
        expect: { should_not: ['invent hours'] },
        left_out: ['the tone "angry"', 'the stage direction "sighs"'],
      });
  });

  it("LiveKit's and Pipecat's scenarios", async () => {
    const liveKit =
      'name: Desk\nscenarios:\n  - {label: Early, instructions: Ask for 8 AM, agent_expectations: Decline, userdata: {a: b}}';
    expect(await imported('s.yaml', liveKit)).toEqual({
      early: { caller: { persona: 'Ask for 8 AM' }, expect: { should: ['Decline'] }, left_out: ['userdata'] },
    });
    const turns = `
- user: Tell me a story
- user: Stop, what time is it?
  send_after: {event: llm_started, delay_ms: 2000}
  expect: [{event: response, text_contains: noon, within_ms: 900}, {event: function_call}]
- dtmf: 012`;
    const pipecat = 'name: story\njudge: !include ../absent.yaml\nturns: !include turns.yaml\n';
    expect((await imported('s.yaml', pipecat, { files: { 'turns.yaml': turns } })).story).toEqual({
      caller: { script: ['Tell me a story', { wait_for: 'noon', press: '012' }] },
      chaos: {
        events: [{ barge_in: { on: 'agent_reply', turn: '1', after_s: '2', say: 'Stop, what time is it?' } }],
      },
      left_out: ['within_ms', 'the expected function_call'],
    });
  });
});

it('never overwrites, keeps a name inside its folder, and writes nothing twice', async () => {
  const sheet = 'Test,Caller says\n../Up,Hello\nup!,Hi\ncallback,Hey\n';
  const root = makeProject({ 'callback.yaml': NO_MODEL, 'a.csv': sheet, 'out/UP.yml': 'mine' });
  const again = async () =>
    (
      await importTests(join(root, 'a.csv'), { config: join(root, 'callback.yaml'), out: join(root, 'out') })
    ).scenarios.map(({ status }) => status);
  expect([await again(), await again()]).toEqual([Array(3).fill('written'), Array(3).fill('unchanged')]);
  writeFileSync(join(root, 'out/up-2.yaml'), 'edited');
  await again();
  expect(readdirSync(join(root, 'out')).sort()).toEqual(
    expect.arrayContaining(['UP.yml', 'callback-2.yaml', 'up-2.yaml', 'up-4.yaml']),
  );
  expect(readFileSync(join(root, 'out/up-2.yaml'), 'utf8')).toBe('edited');
});

describe('free text', () => {
  it('is cut into pieces that lose nothing', async () => {
    const text = fc.array(fc.constantFrom('word', ' ', '\n', '<a>', 'x'.repeat(3000)), { maxLength: 40 });
    const isWhole = (parts) => {
      const pieces = piecesOf(parts.join(''));
      return (
        pieces.every(({ length }) => length <= 6000) &&
        pieces.join('').replace(/\s/g, '') === parts.join('').replace(/\s/g, '')
      );
    };
    await fc.assert(fc.property(text, isWhole), { seed: 1 });
  });

  it('is read by a model, which may carry a test on into the next piece, and is caught making words up', async (test) => {
    const steps = [
      [
        { kind: 'expect', text: 'Welcome' },
        { kind: 'press', text: '1' },
      ],
      [{ kind: 'say', text: 'Made up' }],
    ];
    const { provider, requests } = await serveModel(test, (_, index) => ({
      tests: [{ name: 'Menu', steps: steps[index] }],
    }));
    const xml = `<Step><Expect>Welcome</Expect><Reply>1</Reply></Step>${'<Pad/>'.repeat(1200)}`;
    expect(await imported('cyara.xml', xml, { config: { providers: { llm: provider } } })).toEqual({
      menu: {
        caller: { script: [{ wait_for: 'Welcome', press: '1' }, 'Made up'] },
        left_out: [expect.stringMatching(/Made up.*check/)],
      },
    });
    expect(JSON.parse(requests[1].messages[0]).previous_test).toBe('Menu');
  });
});
