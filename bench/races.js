// `hunt` on the simulated clock: races that the built-in suite misses, a good agent, and known endpointing.
import { registerHooks } from 'node:module';
import { between, randomStream } from '../dist/src/core/random.js';
import { isSound } from '../dist/src/hunt/kinds.js';
import { Search } from '../dist/src/hunt/search.js';

// The tests' helpers import TypeScript, so they get the built files in its place.
registerHooks({
  resolve: (specifier, context, next) =>
    next(specifier.replace(/^\.\.\/\.\.\/src\/(.*)\.ts$/, '../../dist/src/$1.js'), context),
});
const { callOnce, GOOD_AGENT, scenariosIn, simulateHunt } = await import('../test/support/hunting.js');
const { judge } = await import('../test/support/simulate.js');

const SEEDS = 10;
/** Uniform timing is given up on here, which flatters it. */
const MOST_UNIFORM_CALLS = 400;
/** `fromS` keeps a window out of the caller's turn, which for this agent lasts until 0.2 s before its reply. */
const RACES = {
  onset: { edge: 'reply_start', fromS: -0.2, effect: 'freezes' },
  'tool-call': { edge: 'filler_end', fromS: -1.4, effect: 'freezes', sound: 'words' },
  'long-reply': { edge: 'reply_end', fromS: -2, turn: 3, effect: 'stalls', sound: 'words' },
  greeting: { edge: 'reply_start', fromS: -0.6, turn: 0, effect: 'hangs_up' },
  thinking: { edge: 'line_end', fromS: 0.8, effect: 'freezes', sound: 'short' },
};

async function passesSuite(agent) {
  const records = [];
  for (const scenario of scenariosIn('builtin')) records.push(await callOnce(scenario, agent));
  return judge(...records).scenarios.map(({ verdict }) => verdict === 'fail');
}

/** Only the agent is told where. */
async function placed(race, random) {
  const usual = await passesSuite(GOOD_AGENT);
  for (;;) {
    const widthS = between(random, 0.1, 0.3);
    const fromS = between(random, race.fromS, 2 - widthS);
    const agent = { ...GOOD_AGENT, races: [{ ...race, fromS, toS: fromS + widthS }] };
    if (String(await passesSuite(agent)) === String(usual)) return agent;
  }
}

/** The search's own disturbances, with each sound at any moment at which the caller is not saying a line. */
function uniformTiming(seed) {
  return (setting) => {
    const [search, random] = [new Search(setting, seed), randomStream('uniform', seed)];
    const totalS = setting.turns.reduce((sum, { lengthS }) => sum + lengthS, 0);
    const moved = (sound) => {
      let [turn, atS] = [0, random() * totalS];
      for (; atS >= setting.turns[turn].lengthS; turn++) atS -= setting.turns[turn].lengthS;
      return { ...sound, turn, atS };
    };
    return {
      propose: () => search.propose(() => false).map((one) => (isSound(one) ? moved(one) : one)),
      amend() {},
    };
  };
}

const CHECKS = { freezes: 'dead_air', stalls: 'response_latency', hangs_up: 'early_hangup' };

async function raceRows(name, agent, seed, seedCount) {
  const [race] = agent.races;
  const shows = ({ scenario, findings }) =>
    scenario === 'search' &&
    findings.some(({ check, verdict }) => check === CHECKS[race.effect] && verdict === 'fail');
  const callsToFind = ({ results }) => {
    const calls = results.calls.filter(({ scenario }) => scenario === 'search');
    return calls.findIndex(shows) + 1 || calls.length;
  };
  const [own, uniform, bugs] = [[], [], []];
  for (let index = 0; index < seedCount; index++) {
    const huntSeed = 1000 * seed + index;
    const finding = {
      seed: huntSeed,
      stopsAt: shows,
      atOnce: 1,
      maxCalls: MOST_UNIFORM_CALLS,
      maxMinutes: 1e4,
    };
    const hunted = await simulateHunt(agent, index < SEEDS ? { seed: huntSeed, stopsAtBug: true } : finding);
    if (index < SEEDS)
      bugs.push(hunted.campaign.hunter.bugs.find(({ check }) => check === CHECKS[race.effect]));
    own.push(callsToFind(hunted));
    uniform.push(
      callsToFind(
        await simulateHunt(agent, {
          ...finding,
          check: CHECKS[race.effect],
          proposerFor: uniformTiming(huntSeed),
        }),
      ),
    );
  }
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const isShrunk = ({ test, trials, failures }) =>
    test.disturbances.length <= 2 && trials.length === 10 && failures.length >= 9;
  const found = bugs.filter(Boolean);
  const window = `${race.fromS.toFixed(2)} to ${race.toS.toFixed(2)} s from ${race.edge}`;
  return [
    {
      name: `${name} race: seeds of ${SEEDS} that miss it`,
      value: SEEDS - found.length,
      atMost: 1,
      detail: window,
    },
    {
      name: `${name} race: calls, in % of uniform timing's`,
      value: (100 * mean(own)) / mean(uniform),
      atMost: 50,
      detail: `${mean(own).toFixed(1)} and ${mean(uniform).toFixed(1)} calls, mean of ${seedCount} seeds`,
    },
    {
      name: `${name} race: not shrunk to 9 of 10`,
      value: found.filter((bug) => !isShrunk(bug)).length,
      atMost: 0,
      detail: `disturbances: ${found.map(({ test }) => test.disturbances.length).join('')}`,
    },
  ];
}

async function goodRows(seed) {
  const { results } = await simulateHunt(GOOD_AGENT, { seed, maxCalls: 320 });
  const reported = results.scenarios.filter(({ verdict }) => verdict !== 'pass');
  return [
    {
      name: 'good agent: reported',
      value: reported.length,
      atMost: 0,
      detail: `${results.calls.length} calls`,
    },
  ];
}

async function marginRows() {
  const rows = [];
  for (const endpointS of [0.4, 0.7, 1.1]) {
    const agent = { ...GOOD_AGENT, endpointS, thinkS: 0 };
    const { results } = await simulateHunt(agent, { source: 'margins.yaml', margins: ['pause_s'] });
    const name = `pause margin at ${endpointS} s`;
    rows.push(
      {
        name: `${name}: error (ms)`,
        value: 1000 * Math.abs(results.hunt.margins[0].value - endpointS),
        atMost: 60,
      },
      { name: `${name}: calls`, value: results.calls.length, atMost: 12 },
    );
  }
  return rows;
}

export default async function races({ seed, grep = '', trials = 3 * SEEDS }) {
  const rows = [];
  for (const [name, race] of Object.entries(RACES).filter(([one]) => one.match(grep)))
    rows.push(
      ...(await raceRows(
        name,
        await placed(race, randomStream('race', seed, name)),
        seed,
        Math.max(SEEDS, trials),
      )),
    );
  if ('good'.match(grep)) rows.push(...(await goodRows(seed)));
  if ('margin'.match(grep)) rows.push(...(await marginRows()));
  return rows;
}
