// Measures reply latency and time to yield through a live socket. This process is the agent; Callback runs in another.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { synthesizeBed } from '../dist/src/audio/noise-beds.js';
import { toFloat, toInt16 } from '../dist/src/audio/pcm.js';
import { resample } from '../dist/src/audio/resample.js';
import { quantile } from '../dist/src/core/quantile.js';
import { between, randomStream } from '../dist/src/core/random.js';
import { callback, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';
import { answerWith } from '../test/support/socket-agent.js';
import { audibleRange, loadVoices } from './voices.js';

const LEVELS_DB = [-20, -35, -50];
const AMBIENCE_UNDER_VOICE_DB = 25;
const CLEAN_LINES = [
  { pacing: 'paced' },
  { pacing: 'burst' },
  { pacing: 'stream' },
  { pacing: 'paced', chunkMs: 100, messageBytes: 777, rateHz: 24_000 },
  { pacing: 'burst', rateHz: 48_000 },
  { pacing: 'paced', chunkMs: 40, rateHz: 8000 },
];
/** Each is called twice, since these errors have a long tail and their p95 needs more values. */
const AMBIENT_LINES = ['office', 'cafe', 'street', 'car'].map((bed) => ({ pacing: 'stream', bed }));
const CALLER_VOICES = ['female_us_1', 'male_us_1', 'female_uk_1'];
const SCRIPT = ['When can you deliver it?', 'And what do I owe?', 'Is anyone free today?'];

function atLevel(samples, levelDb, rateHz) {
  const floats = resample(toFloat(samples), 16_000, rateHz);
  const power = floats.reduce((sum, sample) => sum + sample * sample, 0) / floats.length;
  return toInt16(floats, Math.sqrt(10 ** (levelDb / 10) / power));
}

function makeCase(clips, { bed, rateHz = 16_000, ...line }, index, seed) {
  const random = randomStream('timing', seed, index);
  const levelDb = LEVELS_DB[(index + Math.floor(index / 6)) % LEVELS_DB.length];
  const levelled = clips
    .map((clip) => atLevel(clip, levelDb, rateHz))
    .map((clip) => clip.slice(...audibleRange(clip)));
  const replies = levelled.map((_, i) => levelled[(i + index) % levelled.length]);
  const truth = { latenciesS: [], yieldsS: [] };
  const agent = {
    ...{ ...line, rateHz, replies, greeting: replies.at(-1) },
    ambience: bed && atLevel(synthesizeBed(bed), levelDb - AMBIENCE_UNDER_VOICE_DB, rateHz),
    latenciesS: Array.from({ length: 6 }, () => between(random, 0.6, 1.3)),
    yieldsS: Array.from({ length: 3 }, () => between(random, 0.2, 0.55)),
    onReply: ({ latencyS }) => truth.latenciesS.push(latencyS),
    // A cut can fall in a gap between two words. The agent's last sound then came before it.
    onYield: ({ yieldS, samples, played }) =>
      truth.yieldsS.push(yieldS - (played - audibleRange(samples, played)[1]) / rateHz),
  };
  const bargeIn = (turn) => ({
    on: 'agent_reply',
    turn,
    after_s: between(random, 0.7, 1.5),
    say: 'Sorry, say that again.',
  });
  const scenario = {
    agent: `rate-${rateHz}`,
    caller: { voice: CALLER_VOICES[index % CALLER_VOICES.length], script: SCRIPT },
    chaos: { events: SCRIPT.map((_, i) => ({ barge_in: bargeIn(i + 1) })) },
  };
  return { id: `case-${index}`, agent, scenario, truth, hasAmbience: bed !== undefined };
}

/** In milliseconds. A value that Callback did not report counts as infinitely wrong. */
function errorsMs(measured, truth) {
  return truth.map((value, i) => Math.abs((measured[i] ?? Number.POSITIVE_INFINITY) - value) * 1000);
}

async function runCases(cases) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  server.on('connection', (socket, { headers }) => {
    const [scenario, trial] = headers['x-callback-call-id'].split('--');
    const { agent } = cases.find(({ id }) => id === scenario);
    // A control call is answered too, but is not measured.
    answerWith(socket, trial === 't1' ? agent : { ...agent, onReply: undefined, onYield: undefined });
  });
  const url = `ws://127.0.0.1:${server.address().port}`;
  const targets = Object.fromEntries(
    cases.map(({ agent }) => [`rate-${agent.rateHz}`, { url, sample_rate: agent.rateHz }]),
  );
  const cwd = makeProject({
    'callback.yaml': { targets, cache_dir: join(REPOSITORY, '.callback', 'cache') },
    ...Object.fromEntries(cases.map(({ id, scenario }) => [`scenarios/${id}.yaml`, scenario])),
  });
  await callback(['run', '--out', 'out', '--concurrency', '10'], { cwd });
  server.close();
  const truths = Object.fromEntries(cases.map(({ id, truth }) => [id, truth]));
  writeFileSync(join(cwd, 'truth.json'), JSON.stringify(truths));
  return readResults(cwd, 'out').calls;
}

export default async function timing({ seed }) {
  const voices = Object.values(await loadVoices());
  const pairs = voices.flatMap((clips) =>
    [...CLEAN_LINES, ...AMBIENT_LINES, ...AMBIENT_LINES].map((line) => [clips, line]),
  );
  const cases = pairs.map(([clips, line], index) => makeCase(clips, line, index, seed));
  const calls = await runCases(cases);
  const measured = cases.map(({ id, truth, hasAmbience }) => {
    const { replies, disturbances } = calls.find(({ scenario }) => scenario === id);
    const latency = errorsMs(
      replies.map(({ latency_s }) => latency_s),
      truth.latenciesS,
    );
    return {
      hasAmbience,
      latency,
      yield: errorsMs(
        disturbances.map(({ yield_s }) => yield_s),
        truth.yieldsS,
      ),
    };
  });

  const rows = [false, true].flatMap((ambient) =>
    ['latency', 'yield'].map((kind) => {
      const errors = measured
        .filter(({ hasAmbience }) => hasAmbience === ambient)
        .flatMap((call) => call[kind]);
      const missing = errors.filter((error) => !Number.isFinite(error)).length;
      const name = `${kind} error at p95, ${ambient ? 'with ambience' : 'clean line'} (ms)`;
      const detail = `${errors.length} values, ${missing} not reported, median ${quantile(errors, 0.5).toFixed(1)}`;
      return { name, value: quantile(errors, 0.95), atMost: ambient ? 25 : 10, detail };
    }),
  );
  const blamed = calls.filter(({ verdict }) => verdict === 'fail').length;
  const notRun = calls.filter(({ verdict }) => verdict === 'not_run').length;
  const detail = `${calls.length} calls in ${voices.length} voices, ${notRun} not run`;
  return [...rows, { name: 'healthy calls failed', value: blamed, atMost: 0, detail }];
}
