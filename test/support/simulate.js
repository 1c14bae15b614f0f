// Runs the real call loop and the real analysis on a simulated clock. Only the models are replaced.

import { makeClip } from '../../src/audio/clip.ts';
import { keypadTones } from '../../src/audio/keypad.ts';
import { blockLevelsDb } from '../../src/audio/level.ts';
import { synthesizeBed } from '../../src/audio/noise-beds.ts';
import { channelOf, concat } from '../../src/audio/pcm.ts';
import { placeCall } from '../../src/call/live-call.ts';
import { planSchema, soundKey } from '../../src/core/plan.ts';
import { Ledger } from '../../src/runner/ledger.ts';
import { hearAll } from './hear-all.js';
import { ScriptedAgent } from './scripted-agent.js';
import { SimulatedClock } from './simulated-clock.js';

const RATE_HZ = 16_000;

/** A stand-in for a sentence: a voiced tone in syllables that starts sharply and, unless cut, dies away. */
export function speech(seconds, { peak = 6000, fadeS = 0.3 } = {}) {
  return new Int16Array(Math.round(seconds * RATE_HZ)).map((_, i) => {
    const timeS = i / RATE_HZ;
    const tone = Math.cos(2 * Math.PI * 250 * timeS) + 0.4 * Math.cos(2 * Math.PI * 1250 * timeS);
    const syllables = 0.85 + 0.15 * Math.cos(2 * Math.PI * 4 * timeS);
    const fade = fadeS > 0 ? 10 ** (-1.5 * Math.max(0, 1 - (seconds - timeS) / fadeS)) : 1;
    return (peak / 1.4) * tone * syllables * fade;
  });
}

export function withPause(first, pauseS, second) {
  return concat([first, new Int16Array(pauseS * RATE_HZ), second]);
}

/** A recogniser that knows each of some clips by its length. */
export function hearing(...pairs) {
  return ({ length }) => pairs.find(([clip]) => Math.abs(length - clip.length) < 0.35 * RATE_HZ)?.[1] ?? '';
}

const clips = new Map();

/** A quarter of a second for each word, and a pause of 0.9 s for " ... ". */
export function spoken(text) {
  const [first, second] = text.split(' ... ');
  if (second) return withPause(spoken(first), 0.9, spoken(second));
  return speech(text === 'mm-hmm' ? 0.45 : 0.4 + 0.25 * text.split(' ').length, { fadeS: 0 });
}

function samplesOf({ say, bed, wordless, press, pauses = [] }) {
  if (press) return keypadTones(press);
  if (bed) return synthesizeBed(bed);
  if (wordless) return speech(0.5, { fadeS: 0 });
  const [pause] = pauses;
  return pause
    ? withPause(spoken(say.slice(0, pause.at).trim()), pause.duration_s, spoken(say.slice(pause.at)))
    : spoken(say);
}

function standInClipOf(sound) {
  const key = soundKey(sound);
  if (!clips.has(key)) clips.set(key, makeClip(samplesOf(sound)));
  return clips.get(key);
}

function probabilitiesOf(samples) {
  return blockLevelsDb(samples, 512).map((levelDb) => (levelDb > -70 ? 1 : 0));
}

export function makePlan({
  script = ['Book a table', 'For two please'],
  chaos = [],
  limits = {},
  trial = 1,
  ...rest
} = {}) {
  const scenario = rest.scenario ?? 'test';
  return planSchema.parse({
    ...{
      format: 1,
      id: `${scenario}--t${trial}`,
      scenario,
      trial,
      seed: 0,
      agent: 'agent',
      sample_rate: RATE_HZ,
      transport: { name: 'websocket', delay_s: 0, calibrated_at: null },
      profiled_limits: [],
    },
    ...{
      language: 'en',
      max_duration_s: 180,
      same_turn_pause_s: 0.5,
      turn_wait_s: 1.4,
      speaks_first: false,
      clips: {},
    },
    script: script.map((line) => (typeof line === 'string' ? { say: line } : line)),
    probe: { say: 'Hello?' },
    chaos: chaos.map(({ type, id = type, ...params }) => ({ id, type, params })),
    limits,
    ...rest,
  });
}

/**
 * One call. `agent` is a scripted agent's options, or a function that makes an agent from a clock and a line.
 * `recognize` stands in for the recogniser, with `isLive` during the call too.
 * `stalls` are times at which Callback's process cannot run.
 */
export async function simulate(
  plan,
  agent = {},
  {
    stalls = [],
    recognize = () => '',
    isLive = false,
    wordsAfterMs = 100,
    sparesWords,
    mindOn,
    clipOf = standInClipOf,
  } = {},
) {
  const world = new SimulatedClock();
  const clock = world.withStalls(stalls);
  const [pieces, sent, keys] = [[], [], []];
  const dial = (_, listener) => {
    const deliver = (run) => clock.at(world.nowMs(), run);
    const line = {
      audio: (samples) => deliver(() => listener.audio(samples.slice())),
      clear: () => deliver(() => listener.clear()),
      mark: (onPlayed) => deliver(() => listener.mark(onPlayed)),
      report: (report) => deliver(() => listener.report(report)),
      late: (lateMs) => deliver(() => listener.late(lateMs)),
      trackAudio: (...piece) => deliver(() => listener.trackAudio(...piece)),
      hangUp: () => deliver(() => listener.closed({ reason: 'agent_hangup' })),
      end: (end) => deliver(() => listener.closed(end)),
    };
    deliver(() => listener.opened());
    const options = { greeting: speech(2), replies: [speech(4)], ...agent };
    const peer = typeof agent === 'function' ? agent(world, line) : new ScriptedAgent(world, line, options);
    return {
      send(frame) {
        sent.push({ atMs: world.nowMs(), frame });
        peer.hear(frame);
      },
      press: (key) => keys.push({ atMs: world.nowMs(), key }),
      hangUp: async () => peer.close?.(),
    };
  };
  const vad = { push: (window, onResult) => onResult(probabilitiesOf(window)[0]), close() {} };
  const signal = new AbortController().signal;
  const placed = placeCall({
    ...{ plan, clipOf, clock, dial, vad, signal, sparesWords },
    mind: mindOn?.(world),
    recognize: (speech, onText) =>
      clock.at(world.nowMs() + wordsAfterMs, () => onText(isLive ? recognize(speech) : '')),
    sink: (stereo) => pieces.push(stereo),
  });
  world.runAll();
  const events = await placed;
  const [left, right] = [0, 1].map((channel) => channelOf(concat(pieces), channel));
  const heard = await hearAll({
    samples: right,
    probabilities: probabilitiesOf(right),
    events,
    pauseS: plan.same_turn_pause_s,
    recognize,
  });
  return { plan, events, heard, left, right, sent, keys };
}

export function ledgerOf(...records) {
  const header = {
    run_id: 'run',
    callback_version: '0',
    started_at: '2026-01-01T00:00:00.000Z',
    notices: [],
  };
  const trials = records.map(({ plan }) => plan).filter(({ id }) => !id.includes('--control'));
  const ledger = new Ledger(header, trials);
  for (const record of records) ledger.add(record);
  return ledger;
}

export function judge(...records) {
  return ledgerOf(...records).results(true);
}

/** The result of one simulated call. */
export async function callResult(planOptions, agent, options) {
  return judge(await simulate(makePlan(planOptions), agent, options)).calls[0];
}

export const BARGE_IN = { type: 'barge_in', turn: 2, after_s: 0.8, say: 'Sorry, it is for Saturday evening' };
export const BACKCHANNEL = { type: 'backchannel', turn: 2, after_s: 1 };
