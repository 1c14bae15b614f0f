// Runs a whole hunt on the simulated clock: the real search, scenarios, call loop and checks.

import { resolve } from 'node:path';
import { finishSpeech } from '../../src/audio/clip.ts';
import { synthesizeHum } from '../../src/audio/hum.ts';
import { soundKey } from '../../src/core/plan.ts';
import { Author } from '../../src/hunt/author.ts';
import { Campaign } from '../../src/hunt/campaign.ts';
import { Lab } from '../../src/hunt/lab.ts';
import { conclusionOf } from '../../src/hunt/verdicts.ts';
import { packagePath } from '../../src/package.ts';
import { Planner } from '../../src/runner/jobs.ts';
import { Studio } from '../../src/runner/studio.ts';
import { loadProject } from '../../src/scenario/project.ts';
import { loadScenarios } from '../../src/scenario/scenarios.ts';
import { RaceAgent } from './race-agent.js';
import { ledgerOf, simulate, speech, spoken, withPause } from './simulate.js';

const [FILLER, RESULT] = [speech(1.2, { peak: 9000 }), speech(5.5)];
// Any part of the filler is louder than all other speech.
const recognize = (clip) => (clip.some((sample) => sample > 7000) ? 'Let me check.' : '');

/** A short reply, one with a tool call in it, and a long one. */
export const GOOD_AGENT = {
  greeting: { samples: speech(2.5) },
  replies: [
    { samples: speech(3.5) },
    { samples: withPause(FILLER, 2, RESULT), pauseS: [1.2, 3.2] },
    { samples: speech(9) },
  ],
  checkIn: speech(1.5),
  // The built-in lines have seven words, and the hunt's own have fewer.
  isLine: (lengthS) => lengthS > 2,
};

const project = loadProject(undefined, {}, []);
const beds = new Map();
const studio = new Studio(
  { speak: async (text) => (text === 'mm-hmm' ? finishSpeech(synthesizeHum(200)) : spoken(text)) },
  {
    get: async (recipe, render) =>
      beds.get(String(recipe)) ?? beds.set(String(recipe), render()).get(String(recipe)),
  },
);

export function scenariosIn(source) {
  const problems = [];
  const scenarios = loadScenarios(
    [typeof source === 'string' ? resolve(packagePath('suites'), source) : source],
    project,
    problems,
  );
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  return scenarios;
}

/** The record of one call. `agent` is a race agent's options, or makes an agent from a clock, a line and the plan. */
export async function callOnce(scenario, agent, { seed = 0, trial = 1 } = {}) {
  const job = new Planner(project, { agent: 'ws://127.0.0.1:1', seed, trials: trial }).jobFor(scenario);
  const clips = await job.render(studio);
  const plan = { ...job.drafts.at(-1), clips: {} };
  const answer = (clock, line) =>
    typeof agent === 'function' ? agent(clock, line, plan) : new RaceAgent(clock, line, agent);
  const { events, heard } = await simulate(plan, answer, {
    recognize,
    isLive: true,
    clipOf: (sound) => clips.get(soundKey(sound)),
  });
  return { plan, events, heard };
}

/** `stored` maps call ids to records, and with `earlier` resumes a hunt. `stopsAt` sees each search call's result. */
export async function simulateHunt(agent, options = {}) {
  const {
    source = 'builtin/01-clean.yaml',
    proposerFor,
    stopsAt,
    stopsAtBug,
    earlier,
    stored = new Map(),
    atOnce = 4,
    ...wishes
  } = options;
  const brief = {
    maxCalls: 100,
    maxMinutes: 600,
    seed: 0,
    repeats: 10,
    limits: {},
    baselines: [],
    ...wishes,
  };
  const [ledger, stopper, dialled] = [ledgerOf(), new AbortController(), []];
  let elapsedS = 0;
  const phone = {
    atOnce,
    signal: stopper.signal,
    elapsedS: () => elapsedS,
    async place(orders) {
      const records = [];
      for (const { scenario, entry, isStored } of orders) {
        const id = `${entry.scenario}--t${entry.trial}`;
        if (!isStored) dialled.push(entry);
        if (!isStored)
          stored.set(id, await callOnce(scenario, agent, { seed: brief.seed, trial: entry.trial }));
        records.push(stored.get(id));
      }
      elapsedS += Math.max(
        0,
        ...records.filter((_, i) => !orders[i].isStored).map(({ events }) => events.at(-1).t_s),
      );
      ledger.plan(records.map(({ plan }) => plan));
      for (const record of records) ledger.add(record);
      const judged = records.map(({ plan }) => ledger.judged(plan));
      if (judged.some(({ result }) => stopsAt?.(result))) stopper.abort();
      return judged;
    },
  };
  const author = new Author(scenariosIn(source)[0]);
  const listener = {
    onNews() {},
    onNotice: (text) => ledger.notice(text),
    onBug: async () => stopsAtBug && stopper.abort(),
  };
  const campaign = new Campaign(brief, author, new Lab(phone, author, brief, earlier), listener);
  ledger.concludeWith(conclusionOf(campaign));
  await campaign.conduct(proposerFor);
  return { results: ledger.results(true), campaign, dialled, stored, elapsedS };
}
