// Changes a real framework's endpointing delay by a known amount, and sees how far the measured latency moves.
import { join } from 'node:path';
import { quantile } from '../dist/src/core/quantile.js';
import { callback, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';
import { FRAMEWORKS_NEED, startLiveKitAgent, startPipecat } from '../test/support/frameworks.js';
import { LIVEKIT_NEEDS, startLiveKit } from '../test/support/livekit.js';

/** Both are longer than the frameworks' own wait for silence and the recognition after it, which would hide them. */
const ENDPOINTING_S = { before: 0.9, after: 1.2 };
const TOLERANCES_MS = { pipecat: 30, 'twilio-stream': 30, livekit: 60 };
const TRIALS = 2;
const SCRIPT = [
  'Can I renew a book?',
  'What else can you do?',
  'Could I renew it twice?',
  'Thanks, goodbye.',
];

async function shiftRow(transport, atMost, { targetFor }, env) {
  const names = Object.keys(ENDPOINTING_S);
  const targets = names.map((name) => [name, targetFor(transport, { endpointing_s: ENDPOINTING_S[name] })]);
  const cwd = makeProject({
    'callback.yaml': {
      targets: Object.fromEntries(targets),
      cache_dir: join(REPOSITORY, '.callback', 'cache'),
    },
    ...Object.fromEntries(
      names.map((agent) => [
        `scenarios/${agent}.yaml`,
        { agent, trials: TRIALS, caller: { script: SCRIPT } },
      ]),
    ),
  });
  await callback(['run', '--out', 'out', '--concurrency', '2', '--profile', 'typical'], { cwd, env });
  const { calls } = readResults(cwd, 'out');
  const [before, after] = names.map((name) =>
    calls
      .filter(({ scenario }) => scenario === name)
      .flatMap(({ replies }) => replies.map(({ latency_s }) => latency_s * 1000)),
  );
  const [beforeMs, afterMs] = [before, after].map((latenciesMs) => quantile(latenciesMs, 0.5) ?? Number.NaN);
  const trueShiftMs = (ENDPOINTING_S.after - ENDPOINTING_S.before) * 1000;
  const detail = `median ${beforeMs.toFixed(0)} to ${afterMs.toFixed(0)} ms, of ${before.length} and ${after.length} replies`;
  return {
    name: `error in a 300 ms shift, ${transport} (ms)`,
    value: Math.abs(afterMs - beforeMs - trueShiftMs),
    atMost,
    detail,
  };
}

export default async function frameworks({ only }) {
  const missing = FRAMEWORKS_NEED ?? LIVEKIT_NEEDS;
  if (missing) throw new Error(`The frameworks benchmark needs ${missing}.`);
  const rows = [];
  for (const [transport, atMost] of Object.entries(TOLERANCES_MS).filter(
    ([name]) => name === (only ?? name),
  )) {
    const server = transport === 'livekit' ? await startLiveKit() : undefined;
    const agent = await (server ? startLiveKitAgent(server) : startPipecat());
    rows.push(await shiftRow(transport, atMost, agent, server?.env));
    await agent.stop();
    await server?.stop();
  }
  return rows;
}
