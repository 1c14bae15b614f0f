// `hunt` over a live socket: a race with three seeds, and a known endpointing delay. This process is the agent.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { between, randomStream } from '../dist/src/core/random.js';
import { callback, makeProject, REPOSITORY, readResults } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { RaceAgent } from '../test/support/race-agent.js';
import { playScript } from '../test/support/socket-agent.js';
import { audibleRange, loadVoices } from './voices.js';

const HUNT_SEEDS = [1, 2, 3];
const ENDPOINTS_S = [0.4, 0.7, 1.1];

async function hunt(agent, flags) {
  const { url, close } = await listenAs('websocket', (call) => playScript(call, agent, RaceAgent));
  const cwd = makeProject({ 'callback.yaml': { cache_dir: join(REPOSITORY, '.callback', 'cache') } });
  const { elapsedS } = await callback(['hunt', '--agent', url, '--out', 'out', ...flags], { cwd });
  const results = readResults(cwd, 'out');
  const again =
    results.hunt.bugs.length > 0 && (await callback(['run', 'out/found', '--out', 'again'], { cwd }));
  close();
  return {
    ...results,
    elapsedS,
    failsAgain: again?.code === 1 && readdirSync(join(cwd, 'out', 'found')).length,
  };
}

async function raceRow(voice, race, seed) {
  const {
    hunt: { bugs },
    calls,
    elapsedS,
    failsAgain,
  } = await hunt({ ...voice, races: [race] }, ['--seed', String(seed), '--concurrency', '8']);
  const isRight = bugs.length === 1 && bugs[0].check === 'dead_air' && bugs[0].failed >= 9 && failsAgain;
  const foundAt = calls.findIndex(({ verdict }) => verdict === 'fail') + 1;
  const found = bugs.map(({ recipe, failed, trials }) => `${recipe}, ${failed} of ${trials}`).join('; ');
  return {
    name: `live race at ${race.fromS.toFixed(2)} to ${race.toS.toFixed(2)} s of a reply, seed ${seed}: missed`,
    value: Number(!isRight),
    atMost: 0,
    detail: `call ${foundAt} of ${calls.length}, ${elapsedS.toFixed(0)} s: ${found}`,
  };
}

async function marginRow(voice, endpointS) {
  // A level that low hears a line's softest edges, so the agent's timer starts where the pause does.
  const agent = { ...voice, endpointS, thinkS: 0, threshold: 30 };
  const {
    hunt: {
      margins: [{ value, range }],
    },
    calls,
  } = await hunt(agent, ['--margins', 'pause_s']);
  return {
    name: `live pause margin at ${endpointS} s: error (ms)`,
    value: 1000 * Math.abs((value ?? Number.POSITIVE_INFINITY) - endpointS),
    atMost: 60,
    detail: `${value} s (${range.low} to ${range.high}), ${calls.length} calls`,
  };
}

export default async function hunts({ seed, grep = '' }) {
  const random = randomStream('live race', seed);
  const [greeting, reply] = (await loadVoices()).piper.map((clip) => ({
    samples: clip.slice(...audibleRange(clip)),
  }));
  const voice = { greeting, replies: [reply] };
  const widthS = between(random, 0.1, 0.3);
  const fromS = between(random, -0.2, 2 - widthS);
  const race = { edge: 'reply_start', fromS, toS: fromS + widthS, effect: 'freezes', sound: 'words' };
  // Side by side, as they mostly wait.
  return Promise.all([
    ...HUNT_SEEDS.filter(() => 'race'.match(grep)).map((huntSeed) => raceRow(voice, race, huntSeed)),
    ...ENDPOINTS_S.filter(() => 'margin'.match(grep)).map((endpointS) => marginRow(voice, endpointS)),
  ]);
}
