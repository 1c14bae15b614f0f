// Measures reply latency and time to yield against an agent with known delays.
// This process is the agent; Callback runs in another.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { synthesizeBed } from '../dist/src/audio/noise-beds.js';
import { toFloat, toInt16 } from '../dist/src/audio/pcm.js';
import { resample } from '../dist/src/audio/resample.js';
import { quantile } from '../dist/src/core/quantile.js';
import { between, randomStream } from '../dist/src/core/random.js';
import { callback, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { audibleRange, loadVoices } from './voices.js';

const LEVELS_DB = [-20, -35, -50];
const AMBIENCE_UNDER_VOICE_DB = 25;
const CALLER_VOICES = ['female_us_1', 'male_us_1', 'female_uk_1'];
const SCRIPT = ['When can you deliver it?', 'And what do I owe?', 'Is anyone free today?'];
/** As WebRTC sends it: 10 ms at a time, on time, with no pause. It greets once the caller has subscribed. */
export const ROOM_LINE = { pacing: 'stream', chunkMs: 10, leadMs: 0, greetAfterS: 0.5 };

function atLevel(samples, levelDb, rateHz) {
  const floats = resample(toFloat(samples), 16_000, rateHz);
  const power = floats.reduce((sum, sample) => sum + sample * sample, 0) / floats.length;
  return toInt16(floats, Math.sqrt(10 ** (levelDb / 10) / power));
}

function delaysFrom(random) {
  return {
    latenciesS: Array.from({ length: 6 }, () => between(random, 0.6, 1.3)),
    yieldsS: Array.from({ length: 3 }, () => between(random, 0.2, 0.55)),
  };
}

function makeCase(clips, { bed, rateHz = 16_000, ...line }, index, seed) {
  const random = randomStream('timing', seed, index);
  const levelDb = LEVELS_DB[(index + Math.floor(index / 6)) % LEVELS_DB.length];
  const levelled = clips
    .map((clip) => atLevel(clip, levelDb, rateHz))
    .map((clip) => clip.slice(...audibleRange(clip)));
  const replies = levelled.map((_, i) => levelled[(i + index) % levelled.length]);
  const agent = {
    ...{ ...line, rateHz, replies, greeting: replies.at(-1) },
    ambience: bed && atLevel(synthesizeBed(bed), levelDb - AMBIENCE_UNDER_VOICE_DB, rateHz),
    ...delaysFrom(random),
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
  return { id: `case-${index}`, seed, agent, scenario, truths: new Map(), hasAmbience: bed !== undefined };
}

/** One case for each voice on each of `lines`. */
export async function makeCases(lines, seed) {
  const pairs = Object.values(await loadVoices()).flatMap((clips) => lines.map((line) => [clips, line]));
  return pairs.map(([clips, line], index) => makeCase(clips, line, index, seed));
}

/** The options of the agent that answers a call. It notes what it really did in that call. */
export function agentFor(cases, callId) {
  const { agent, seed, truths } = cases.find(({ id }) => callId.startsWith(`${id}--`));
  const truth = { latenciesS: [], yieldsS: [] };
  truths.set(callId, truth);
  return {
    ...agent,
    ...(callId.endsWith('--t1') ? {} : delaysFrom(randomStream('timing', seed, callId))),
    onReply: ({ latencyS }) => truth.latenciesS.push(latencyS),
    // A cut can fall in a gap between two words. The agent's last sound then came before it.
    onYield: ({ yieldS, samples, played }) =>
      truth.yieldsS.push(yieldS - (played - audibleRange(samples, played)[1]) / agent.rateHz),
  };
}

/** Counts the calls that an agent has at once. */
export function mostAtOnce() {
  let live = 0;
  return {
    most: 0,
    count(call) {
      this.most = Math.max(this.most, ++live);
      call.once('end', () => live--);
    },
  };
}

export function projectFor(cases, target) {
  const rates = cases.map(({ agent }) => [`rate-${agent.rateHz}`, { ...target, sample_rate: agent.rateHz }]);
  return makeProject({
    'callback.yaml': {
      targets: Object.fromEntries(rates),
      cache_dir: join(REPOSITORY, '.callback', 'cache'),
    },
    ...Object.fromEntries(cases.map(({ id, scenario }) => [`scenarios/${id}.yaml`, scenario])),
  });
}

/** Each call of the run in `out`, with its case and its truth. */
export function callsOf(cases, cwd) {
  const truths = Object.fromEntries(cases.flatMap((known) => [...known.truths]));
  writeFileSync(join(cwd, 'truth.json'), JSON.stringify(truths));
  return readResults(cwd, 'out').calls.map((call) => {
    const truth = truths[call.id] ?? { latenciesS: [0], yieldsS: [0] };
    return { ...cases.find(({ id }) => id === call.scenario), call, truth };
  });
}

/** Fills the cache with a project's lines, by calling an agent that hangs up at once. */
export async function renderLines(cwd) {
  const { url, close } = await listenAs('websocket', (call) => call.hangUp());
  await callback(['run', '--agent', url, '--trials', '1', '--out', 'lines'], { cwd });
  close();
}

export async function runCases(cases, flags, options) {
  await callback(['run', '--out', 'out', ...flags], options);
  return callsOf(cases, options.cwd);
}

const MEASURED = {
  latency: ({ call, truth }) => [call.replies.map(({ latency_s }) => latency_s), truth.latenciesS],
  yield: ({ call, truth }) => [call.disturbances.map(({ yield_s }) => yield_s), truth.yieldsS],
};

/** A value that Callback did not report counts as infinitely wrong. */
export function errorRows(called, title, atMost, { afterDelay = false } = {}) {
  return Object.entries(MEASURED).map(([kind, pairOf]) => {
    const errorsMs = called.flatMap((one) => {
      const [measured, truth] = pairOf(one);
      const delayS = afterDelay ? one.call.transport.delay_s : 0;
      return truth.map(
        (value, i) => Math.abs((measured[i] ?? Number.POSITIVE_INFINITY) - delayS - value) * 1000,
      );
    });
    const missing = errorsMs.filter((error) => !Number.isFinite(error)).length;
    const detail = `${errorsMs.length} values, ${missing} not reported, median ${quantile(errorsMs, 0.5)?.toFixed(1)}`;
    const value = quantile(errorsMs, 0.95) ?? Number.POSITIVE_INFINITY;
    return { name: `${kind} error at p95, ${title} (ms)`, value, atMost, detail };
  });
}

export function blameRow(called, title) {
  const count = (verdict) => called.filter(({ call }) => call.verdict === verdict).length;
  const detail = `${called.length} calls, ${count('not_run')} not run`;
  return { name: `healthy calls failed, ${title}`, value: count('fail'), atMost: 0, detail };
}
