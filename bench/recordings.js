// `analyze` on an hour of stereo, made of the same few sentences: clean at 16 kHz, and at 48 kHz with echo.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleave } from '../dist/src/audio/pcm.js';
import { encodeWav } from '../dist/src/audio/wav.js';
import { between, pick, randomStream } from '../dist/src/core/random.js';
import { makeProject } from '../test/support/cli.js';
import { loadVoices } from './voices.js';
import { watched } from './watch.js';

const HOUR_S = 3600;
const ECHO = { samples: 2400, gain: 0.08 };

/** A conversation in which the two sides speak for about 80% of the time between them. */
export function conversation(
  { af_bella: callerLines, piper: agentLines },
  durationS,
  random,
  echoGain = ECHO.gain,
) {
  const [caller, agent] = [new Int16Array(durationS * 16_000), new Int16Array(durationS * 16_000)];
  for (let at = 8000; ; ) {
    const [line, reply] = [pick(random, callerLines), pick(random, agentLines)];
    const replyAt = at + line.length + Math.round(16_000 * between(random, 0.6, 1.2));
    if (replyAt + reply.length > agent.length) break;
    caller.set(line, at);
    agent.set(reply, replyAt);
    at = replyAt + reply.length + Math.round(16_000 * between(random, 0.6, 1.5));
  }
  return interleave(
    caller.map((sample, i) => sample + echoGain * (agent[i - ECHO.samples] ?? 0)),
    agent,
  );
}

async function rowsFor(root, file, hearsWords) {
  const flags = ['--no-audio', ...(hearsWords ? [] : ['--no-words'])];
  const { code, output, elapsedS, peakMegabytes } = await watched(['analyze', `${file}.wav`, ...flags], {
    cwd: root,
  });
  if (code !== 0) throw new Error(`The hour did not pass:\n${output}`);
  const title = `analyse an hour, ${file}, ${hearsWords ? 'with' : 'no'} words`;
  const detail = `${(HOUR_S / elapsedS).toFixed(0)} times real time`;
  return [
    { name: `${title} (s)`, value: elapsedS, atMost: HOUR_S / (hearsWords ? 40 : 400), detail },
    { name: `${title}: memory (MB)`, value: peakMegabytes, atMost: 600 },
  ];
}

export default async function recordings({ seed }) {
  const [root, voices] = [makeProject(), await loadVoices()];
  const write = (name, echoGain) =>
    writeFileSync(join(root, name), encodeWav(conversation(voices, HOUR_S, randomStream(seed), echoGain), 2));
  write('clean.wav', 0);
  write('16k.wav');
  execFileSync('ffmpeg', ['-v', 'error', '-i', '16k.wav', '-ar', '48000', 'echo.wav'], { cwd: root });
  return [
    ...(await rowsFor(root, 'clean', false)),
    ...(await rowsFor(root, 'echo', false)),
    ...(await rowsFor(root, 'echo', true)),
  ];
}
