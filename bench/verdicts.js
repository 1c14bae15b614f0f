import { isDeepStrictEqual } from 'node:util';
import { BUGGY_FAILURES } from '../test/support/buggy-failures.js';
import { callback, failuresIn, makeProject, REPOSITORY } from '../test/support/cli.js';
import { LIVEKIT_NEEDS, startLiveKit } from '../test/support/livekit.js';

const RUNS = { websocket: 10, 'twilio-stream': 3, pipecat: 3, livekit: 3 };
const AGENTS = {
  'demo-good': { fault: 'good agent did not exit 0', isRight: (code) => code === 0 },
  'demo-buggy': {
    fault: 'buggy agent not failed for exactly its bugs',
    isRight: (code, out) => code === 1 && isDeepStrictEqual(failuresIn(out), BUGGY_FAILURES),
  },
};

async function wrongRuns(agent, transport, firstSeed, env) {
  let wrong = 0;
  for (let seed = firstSeed; seed < firstSeed + RUNS[transport]; seed++) {
    const out = makeProject();
    const flags = ['--agent', agent, '--transport', transport, '--seed', String(seed), '--out', out];
    const { code, output } = await callback(['run', 'scenarios/chaos', ...flags], { cwd: REPOSITORY, env });
    if (AGENTS[agent].isRight(code, out)) continue;
    wrong++;
    console.error(output);
  }
  return wrong;
}

export default async function verdicts({ seed, only }) {
  const rows = [];
  for (const transport of only ? [only] : Object.keys(RUNS)) {
    if (transport === 'livekit' && LIVEKIT_NEEDS) throw new Error(`This benchmark needs ${LIVEKIT_NEEDS}.`);
    const server = transport === 'livekit' ? await startLiveKit() : undefined;
    for (const [agent, { fault }] of Object.entries(AGENTS)) {
      const value = await wrongRuns(agent, transport, seed, server?.env);
      const detail = `${RUNS[transport]} runs, each with another seed`;
      rows.push({ name: `chaos suite, ${transport}: ${fault}`, value, atMost: 0, detail });
    }
    await server?.stop();
  }
  return rows;
}
