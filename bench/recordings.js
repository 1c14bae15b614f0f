// `analyze` on an hour of 48 kHz stereo with echo, made of the same few sentences.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleave } from '../dist/src/audio/pcm.js';
import { encodeWav } from '../dist/src/audio/wav.js';
import { between, pick, randomStream } from '../dist/src/core/random.js';
import { makeProject, readResults, startCallback } from '../test/support/cli.js';
import { loadVoices } from './voices.js';

const HOUR_S = 3600;
const ECHO = { samples: 2400, gain: 0.08 };
const POLL_MS = 100;

/** A conversation in which the two sides speak for about 80% of the time between them. */
export function conversation({ af_bella: callerLines, piper: agentLines }, durationS, random) {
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
    caller.map((sample, i) => sample + ECHO.gain * (agent[i - ECHO.samples] ?? 0)),
    agent,
  );
}

/** The resident memory of all the processes in a group. */
function groupMegabytes(groupId) {
  const rows = execFileSync('ps', ['-eo', 'pgid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const own = rows.map((row) => row.trim().split(/\s+/).map(Number)).filter(([id]) => id === groupId);
  return own.reduce((sum, [, kibibytes]) => sum + kibibytes * 1024, 0) / 1e6;
}

async function rowFor(root, flags, how) {
  const started = startCallback(['analyze', 'hour.wav', '--out', 'run', ...flags], { cwd: root });
  let peakMegabytes = 0;
  const poll = setInterval(() => {
    peakMegabytes = Math.max(peakMegabytes, groupMegabytes(started.child.pid));
  }, POLL_MS);
  const { code, output, elapsedS } = await started.finished.finally(() => clearInterval(poll));
  if (code !== 0) throw new Error(`The hour did not pass:\n${output}`);
  const detail = `${elapsedS.toFixed(0)} s, ${readResults(root, 'run').calls[0].replies.length} replies`;
  return { name: `memory to analyse an hour, ${how} (MB)`, value: peakMegabytes, atMost: 600, detail };
}

export default async function recordings({ seed }) {
  const root = makeProject();
  writeFileSync(
    join(root, '16k.wav'),
    encodeWav(conversation(await loadVoices(), HOUR_S, randomStream(seed)), 2),
  );
  execFileSync('ffmpeg', ['-v', 'error', '-i', '16k.wav', '-ar', '48000', 'hour.wav'], { cwd: root });
  return [await rowFor(root, ['--no-words'], 'without words'), await rowFor(root, [], 'with words')];
}
