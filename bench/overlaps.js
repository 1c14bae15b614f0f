// Overlaps in recordings with bleed. --clips names a folder of real ones, with a labels.json of `kind` and `at_s` by file.
import { readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { encodeWav } from '../dist/src/audio/wav.js';
import { quantile } from '../dist/src/core/quantile.js';
import { analyze } from '../dist/src/index.js';
import { makeProject } from '../test/support/cli.js';
import { overlapCases } from './overlap-cases.js';

const COUNT = 100;
const KINDS = { interruption: 'barge_in', backchannel: 'backchannel' };

async function madeClips(seed) {
  const cases = await overlapCases(COUNT, seed);
  const files = cases.map(({ stereo }, i) => [`${i}.wav`, encodeWav(stereo, 2)]);
  const labels = cases.map(({ kind, at_s }, i) => [`${i}.wav`, { kind, at_s }]);
  return makeProject({ ...Object.fromEntries(files), 'labels.json': Object.fromEntries(labels) });
}

async function rowsFor(folder, words) {
  const labels = Object.entries(JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8')));
  const { calls } = await analyze(folder, {
    words,
    config: join(makeProject({ 'callback.yaml': {} }), 'callback.yaml'),
  });
  const judged = labels.map(([file, { kind, at_s }]) => {
    const call = calls.find(({ scenario }) => scenario === parse(file).name);
    const errorOf = ({ start_s }) => Math.abs(start_s - at_s);
    const [sound] = call.speech.caller.toSorted((a, b) => errorOf(a) - errorOf(b));
    const isRight = sound?.kind === KINDS[kind];
    if (!isRight) console.error(`${file}: the ${kind} at ${at_s.toFixed(2)} s is`, sound ?? call.reason);
    const isYield = call.findings.some(({ check }) => check === 'false_yield');
    return { kind, isRight, isYield, errorMs: sound ? 1000 * errorOf(sound) : Number.POSITIVE_INFINITY };
  });
  const how = words ? 'with words' : 'without words';
  const errorsMs = judged.map(({ errorMs }) => errorMs);
  const backchannels = judged.filter(({ kind }) => kind === 'backchannel');
  return [
    {
      name: `overlaps classed wrongly, ${how}`,
      value: judged.filter(({ isRight }) => !isRight).length,
      atMost: 0,
      detail: `of ${judged.length}`,
    },
    {
      name: `backchannels called a false yield, ${how}`,
      value: backchannels.filter(({ isYield }) => isYield).length,
      atMost: 0,
      detail: `of ${backchannels.length}`,
    },
    {
      name: `median onset error, ${how} (ms)`,
      value: quantile(errorsMs, 0.5),
      atMost: 30,
      detail: `p95 ${quantile(errorsMs, 0.95).toFixed(0)} ms`,
    },
  ];
}

export default async function overlaps({ seed, clips }) {
  const folder = clips ?? (await madeClips(seed));
  return [...(await rowsFor(folder, false)), ...(await rowsFor(folder, true))];
}
