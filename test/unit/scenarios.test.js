import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { referenceFiles } from '../../scripts/reference.js';
import { thresholdsSchema } from '../../src/core/limits.ts';
import { chooseLimits } from '../../src/scenario/choose-limits.ts';
import { loadProject } from '../../src/scenario/project.ts';
import { loadScenarios } from '../../src/scenario/scenarios.ts';
import { resolveTarget } from '../../src/scenario/targets.ts';
import { makeProject, REPOSITORY } from '../support/cli.js';
import { KNOWN_SPEECH_WAV } from '../support/known-speech.js';

function load(text, files = {}) {
  const root = makeProject({ 'call.yaml': text, ...files });
  const problems = [];
  const scenarios = loadScenarios([root], loadProject(undefined, {}, problems), problems);
  return {
    scenarios,
    problems: problems.map(({ line, message }) => `${line}: ${message}`),
  };
}

/** `written` keeps the file's own spelling, for a hunt to copy. */
function meaningOf(text) {
  const { scenarios, problems } = load(text);
  return { scenarios: scenarios.map(({ written, ...scenario }) => scenario), problems };
}

function project(text, env = {}, files = {}) {
  const problems = [];
  const loaded = loadProject(
    join(makeProject({ 'callback.yaml': text, ...files }), 'callback.yaml'),
    env,
    problems,
  );
  return { ...loaded, problems: problems.map(({ line, message }) => `${line}: ${message}`) };
}

const CLEAN = `trials: 2
caller:
  voice: male_us_1
  speaks_first: true
  script:
    - Café for two
    - "007"
chaos:
  events:
    - barge_in: {on: agent_turn, turn: 2, say: "No"}
`;

describe('a scenario as people save it', () => {
  it.each([
    ['a BOM', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    [
      'other letter case',
      CLEAN.replace('trials', 'Trials').replace('male_us_1', 'Male_US_1').replace('barge_in', 'Barge-In'),
    ],
    ['no-break spaces', CLEAN.replaceAll(': ', ':\u00a0')],
    ['yes for true', CLEAN.replace('true', 'Yes')],
    ['no quotes', CLEAN.replaceAll('"', '')],
    ['a quoted number', CLEAN.replace('trials: 2', 'trials: "2"')],
    ['blank items and keys', `---\n${CLEAN.replace('    - "007"', '    -\n\n    - "007"')}expect:\n---\n`],
  ])('reads the same with %s', (_, text) => {
    expect(meaningOf(text)).toEqual(meaningOf(CLEAN));
    expect(load(text).scenarios[0].script).toEqual([{ say: 'Café for two' }, { say: '007' }]);
  });

  it('names the line that is not UTF-8', () => {
    expect(load(Buffer.from(CLEAN, 'latin1')).problems).toEqual([
      expect.stringMatching(/^6: .*Save the file as UTF-8/),
    ]);
  });
});

it('reports every problem at once, each with its line and remedy', () => {
  const { problems } = load(`trails: 2
caller:
  voice: female_us_9
  script:
    - Note: hello
    - audio: gone.txt
chaos:
  noise: {bed: stret}
  events:
    - bargein: {turn: 2}
    - backchannel: {after_s: soon}
    - jitter: {ms: 50, from_s: 5, to_s: 2}
expect:
  thresholds: {talk_over_ratio: 5}
`);
  const withoutPaths = problems.map((problem) => problem.replace(/ Cannot use .*/, ''));
  expect(withoutPaths.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))).toMatchInlineSnapshot(`
    [
      "1: Unknown key "trails". Did you mean "trials"?",
      "3: caller.voice cannot be "female_us_9". Did you mean "female_us_1"?",
      "5: Unknown key "note" in caller.script[1]. Choose from: say, audio, text, press, wait_for, timeout_s, if, then, else. Put a line that holds ": " in quotes.",
      "5: caller.script[1] needs one of "say", "audio" and "press", and no more.",
      "6: "gone.txt" cannot be read.",
      "8: chaos.noise.bed is neither a built-in noise nor a WAV file. Did you mean "street"?",
      "10: Unknown key "bargein" in chaos.events[1]. Did you mean "barge_in"?",
      "11: chaos.events[2].backchannel.after_s must be a plain number, such as 1.5, not "soon".",
      "11: chaos.events[2].backchannel needs either "turn" or "every" or "times", and only one.",
      "12: chaos.events[3].jitter.to_s must be later than from_s.",
      "14: expect.thresholds.talk_over_ratio must be at most 1, not 5.",
    ]
  `);
});

it.each([
  ['caller: {voice: male_us_1}', /caller.script is missing.*or a goal/],
  [
    'caller: {script: [Hi]}\nexpect: {should: [{text: Greet, threshold: 70}]}',
    /^2: .*threshold must be at most 1/,
  ],
  ['caller: {script: [Hi]}\nchaos: {events: [{dtmf: {digits: 1}}]}', /needs one of "turn" and "every"/],
  ['caller: {script: [Hi]}\nchaos: {events: [{dtmf: {turn: 1, digits: 1x}}]}', /may hold only 0 to 9/],
  ['caller: {script: [{audio: gone.wav}]}', /"gone.wav" cannot be read.*no such file/],
  ['caller: {script: [{audio: call.yaml}]}', /not a WAV file/],
  ['caller: {script: [Hi]}\nchaos: {events: [{silence: {turn: 3}}]}', /waits for line 3/],
  [
    'caller: {script: [Hi]}\nchaos: {events: [{noise: {id: a}}, {jitter: {id: a, ms: 5}}]}',
    /Two events have the id "a"/,
  ],
  ['id: ../up\ncaller: {script: [Hi]}', /id may hold only/],
  ['caller: {script: ["..."]}', /no words to speak/],
  ['caller:\n\tscript: [Hi]', /^2: .*Indent with spaces/],
  ['trials: 1\nTrials: 2\ncaller: {script: [Hi]}', /given twice/],
  [
    'caller: {script: [Hi]}\nchaos: {events: [{barge_in: {turn: 1, say: Sorry, wait}}]}',
    /^2: "wait" has no value.*quotes/,
  ],
  ['```yaml\nid: a\ncaller: {script: [Hi]}\n```', /^1: .*Markdown fence/],
  ['# nothing', /empty/],
  ['- a list', /must be a map/],
  [`caller: ${'['.repeat(20_000)}`, /not valid YAML|cannot be used/],
  ['caller: &a {script: *a}', /cannot be used/],
  [`# ${'x'.repeat(300_000)}`, /over 256 kB/],
])('refuses a scenario by its cause (%#)', (text, message) => {
  expect(load(text).problems).toContainEqual(expect.stringMatching(message));
});

it('refuses two scenarios with one id, whatever their case', () => {
  const { problems } = load('id: a\ncaller: {script: [Hi]}', {
    'other.yaml': 'id: A\ncaller: {script: [Hi]}',
  });
  expect(problems).toEqual([expect.stringContaining('also used in')]);
});

it('takes a WAV for a line, a barge-in, a backchannel and a bed', () => {
  const events = [{ barge_in: { turn: 2, audio: 'b.wav' } }, { backchannel: { turn: 3, audio: 'c.wav' } }];
  const wavs = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.wav`, KNOWN_SPEECH_WAV]));
  const { scenarios, problems } = load(
    { caller: { script: [{ audio: 'a.wav' }] }, chaos: { noise: { bed: 'd.wav' }, events } },
    wavs,
  );
  expect(problems).toEqual([]);
  expect([...scenarios[0].audio.keys()]).toEqual(expect.arrayContaining(Object.keys(wavs)));
});

it('gives a scenario or a problem for any damage to a file, and never throws', async () => {
  const damage = fc.tuple(
    fc.nat(CLEAN.length),
    fc.nat(12),
    fc.string({ unit: fc.constantFrom(...'{}[]:-&*!|>"#,? \n\ta1'), maxLength: 4 }),
  );
  const property = fc.property(damage, ([at, cut, inserted]) => {
    const { scenarios, problems } = load(CLEAN.slice(0, at) + inserted + CLEAN.slice(at + cut));
    expect(scenarios.length + problems.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('callback.yaml', () => {
  it('reads variables from the environment over .env, with defaults', () => {
    const text = `targets:\n  a:\n    url: ws://\${HOST}:\${PORT:-81}\n    headers_env: {X-Key: KEY}`;
    const target = resolveTarget(
      'a',
      project(text, { HOST: 'localhost' }, { '.env': '\ufeffKEY="s3cret"\r\nHOST=other\r\n' }),
    );
    expect(target).toMatchObject({ url: 'ws://localhost:81', headers: { 'X-Key': 's3cret' } });
  });

  it('needs a variable only to dial', () => {
    const loaded = project(
      `targets:\n  a:\n    url: \${URL}\n  b: {url: "ws://localhost", headers_env: {X: KEY}}`,
    );
    expect(loaded.problems).toEqual([]);
    expect(() => resolveTarget('a', loaded)).toThrow(/URL, which is not set/);
    expect(() => resolveTarget('b', loaded)).toThrow(/is not set: KEY/);
  });

  it('holds a target for a real phone number, and refuses only to call it', () => {
    const loaded = project({
      targets: { phone: { transport: 'twilio', to_number: '+12025550101', listen_port: 8080 } },
    });
    expect(loaded.problems).toEqual([]);
    expect(() => resolveTarget('phone', loaded)).toThrow(
      /real number through Twilio, which is not supported yet/,
    );
  });

  it('refuses hosted speech, and a secret in place of a variable without printing it', () => {
    const { problems } = project({
      providers: { stt: { name: 'deepgram' } },
      targets: { a: { url: 'ws://x', headers_env: { A: 'Bearer abc123' } } },
    });
    expect(problems).toEqual([
      expect.stringContaining('not the secret itself'),
      expect.stringContaining('"deepgram" is not supported'),
    ]);
    expect(problems.join()).not.toContain('abc123');
  });
});

it('lets the environment loosen one limit, never tighten one, and says so', () => {
  const env = { CALLBACK_CI_YIELD_LIMIT_S: '1.2', CALLBACK_CI_LATENCY_LIMIT_S: '1' };
  expect(chooseLimits(thresholdsSchema.parse({}), env)).toMatchObject({
    limits: { time_to_yield_p95_s: 1.2, talk_over_grace_s: 0.6, response_latency_p95_s: 1.5 },
    notices: ['CALLBACK_CI_YIELD_LIMIT_S loosened time_to_yield_p95_s from 0.6 to 1.2.'],
  });
});

it('keeps the JSON Schemas and the reference in step with the source (npm run reference)', () => {
  for (const [path, text] of Object.entries(referenceFiles()))
    expect(readFileSync(join(REPOSITORY, path), 'utf8')).toBe(text);
});

it('accepts every scenario and config in the docs', () => {
  const pages = [
    'README.md',
    ...readdirSync(join(REPOSITORY, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const blocks = pages.flatMap((page) => [
    ...readFileSync(join(REPOSITORY, page), 'utf8').matchAll(/```yaml\n(.*?)```/gs),
  ]);
  const texts = blocks.map(([, text]) => text);
  const scenarios = texts
    .filter((text) => /^caller:/m.test(text))
    .map((text) =>
      load(
        text,
        Object.fromEntries((text.match(/[\w/-]+\.wav/g) ?? []).map((name) => [name, KNOWN_SPEECH_WAV])),
      ),
    );
  const configs = texts.filter((text) => /^targets:/m.test(text)).map((text) => project(text));
  expect(scenarios.length * configs.length).toBeGreaterThan(0);
  expect([...scenarios, ...configs].flatMap(({ problems }) => problems)).toEqual([]);
});
