// Calls in which the agent reads back one phone number, wrongly in every second scenario. This process is the agent.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeProject, REPOSITORY, readResults, start, startCallback } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { answerWith } from '../test/support/socket-agent.js';
import { readBackCases } from './read-back-cases.js';
import { audibleRange, loadVoices, speakAll } from './voices.js';

const PEER = process.env.CALLBACK_VOICE_BIN;
/** What callback-voice takes for the 16 calls on two cores, for machines that do not have it. */
const USUAL_PEER_S = 141;
const LINES = ['When can you deliver it?', 'And what do I owe?', 'Is anyone free today?'];
const SUITES = {
  short: { scenarios: 16, trials: 1, exchanges: 3 },
  long: { scenarios: 20, trials: 5, exchanges: 6 },
};

async function casesFor({ scenarios }, seed) {
  const voices = await loadVoices();
  const names = Object.keys(voices);
  const phones = readBackCases('held-out', 10 * scenarios, seed)
    .filter(({ kind }) => kind === 'phone')
    .slice(0, scenarios)
    .map((phone, i) => ({ ...phone, voice: names[(i >> 1) % names.length] }));
  const readBacks = await speakAll(phones);
  return phones.map(({ voice, value, slip }, i) => {
    const [greeting, first, ...rest] = voices[voice];
    const readBack = readBacks[i].slice(...audibleRange(readBacks[i]));
    const replies = [first, readBack, ...rest, greeting, first];
    return { id: `number-${i}`, isWrong: i % 2 === 1, value, slip, agent: { greeting, replies } };
  });
}

/** Both tools read these files. */
function projectFor(cases, { scenarios, trials, exchanges }, url) {
  const script = [
    ...Array.from({ length: exchanges }, (_, i) => LINES[i % LINES.length]),
    'Thanks, goodbye.',
  ];
  const files = cases.map(({ id, isWrong, value, slip }) => [
    `scenarios/${id}.yaml`,
    {
      ...{ id, agent: 'canned', trials, caller: { persona: 'A customer', goal: 'Hear a number', script } },
      expect: { entities_spoken: [{ phone: isWrong ? slip : value }] },
    },
  ]);
  const config = {
    targets: { canned: { transport: 'websocket', url } },
    concurrency: scenarios * trials,
    cache_dir: join(REPOSITORY, '.callback', 'cache'),
  };
  return makeProject({ 'callback.yaml': config, ...Object.fromEntries(files) });
}

/** Runs each tool once to render its lines, and once to be timed. */
async function timed(suite, seed, tools) {
  const cases = await casesFor(suite, seed);
  let [isTimed, firstDialMs] = [false, undefined];
  const { url, close } = await listenAs('websocket', (call) => {
    if (!isTimed) return call.hangUp();
    firstDialMs ??= performance.now();
    answerWith(call.socket, cases.find(({ id }) => call.callId.startsWith(`${id}--`)).agent);
  });
  const cwd = projectFor(cases, suite, url);
  const runs = [];
  for (const startTool of tools) {
    [isTimed, firstDialMs] = [false, undefined];
    await startTool(['run', join('scenarios', 'number-0.yaml'), '--trials', '1'], cwd).finished;
    isTimed = true;
    const { elapsedS, code, output } = await startTool(['run', 'scenarios'], cwd).finished;
    if (code !== 1) throw new Error(`The wrong numbers did not fail the run:\n${output}`);
    runs.push({ elapsedS, fromDialS: (performance.now() - firstDialMs) / 1000 });
  }
  close();
  return { runs, cases, calls: readResults(cwd, 'out').calls };
}

const ours = (args, cwd) => startCallback([...args, '--out', 'out'], { cwd });
const peer = (args, cwd) => start(PEER, args, { cwd, env: { ORT_DISABLE_TELEMETRY: '1' } });

function verdictRow(title, { cases, calls }) {
  const tally = (isWrong, verdict) =>
    calls.filter(
      (call) => call.verdict === verdict && cases.find(({ id }) => id === call.scenario).isWrong === isWrong,
    ).length;
  const undecided = (verdict) => tally(true, verdict) + tally(false, verdict);
  return {
    name: `${title}: wrong verdicts`,
    value: tally(true, 'pass') + tally(false, 'fail'),
    atMost: 0,
    detail: `${tally(true, 'fail')} failed, ${undecided('review')} review, ${undecided('not_run')} not run`,
  };
}

function lengthsOf({ calls }) {
  const lengthsS = calls.map(({ duration_s }) => duration_s);
  return `calls of ${Math.min(...lengthsS).toFixed(0)} to ${Math.max(...lengthsS).toFixed(0)} s`;
}

export default async function facts({ seed, grep = '' }) {
  const rows = [];
  if ('short'.match(grep)) {
    const hasPeer = PEER !== undefined && existsSync(PEER);
    const short = await timed(SUITES.short, seed, hasPeer ? [ours, peer] : [ours]);
    const [own, { elapsedS: peerS = USUAL_PEER_S } = {}] = short.runs;
    const detail = `callback-voice ${hasPeer ? 'took' : 'is not here, and usually takes'} ${peerS.toFixed(0)} s; ${lengthsOf(short)}`;
    const atMost = Number((peerS / 3).toFixed(1));
    rows.push(
      { name: '16 calls with facts (s)', value: own.elapsedS, atMost, detail },
      verdictRow('16 calls', short),
    );
  }
  if ('long'.match(grep)) {
    const long = await timed(SUITES.long, seed, [ours]);
    const name = '100 calls with facts, first dial to report (s)';
    rows.push(
      { name, value: long.runs[0].fromDialS, atMost: 150, detail: lengthsOf(long) },
      verdictRow('100 calls', long),
    );
  }
  return rows;
}
