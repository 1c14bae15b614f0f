import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { randomStream } from '../../src/core/random.ts';
import { writeFound } from '../../src/hunt/found-file.ts';
import { RunFolder } from '../../src/store/run-folder.ts';
import { failedChecks, makeProject } from '../support/cli.js';
import { callOnce, GOOD_AGENT, scenariosIn, simulateHunt } from '../support/hunting.js';
import { RaceAgent } from '../support/race-agent.js';
import { judge, ledgerOf, simulate, speech, withPause } from '../support/simulate.js';

const LINE = 'Hello, what can you help me with?';
const SHORT = { source: { caller: { script: [LINE, LINE] } }, repeats: 4 };
const AGENT = { ...GOOD_AGENT, greeting: { samples: speech(1) }, replies: [{ samples: speech(2.5) }] };
const BEFORE_REPLY = { edge: 'reply_start', fromS: -0.2, toS: 0, sound: 'words', effect: 'freezes' };
const racy = (...races) => ({ ...AGENT, races });
const verdictsOf = ({ scenarios }) => Object.fromEntries(scenarios.map(({ id, verdict }) => [id, verdict]));

describe('a hunt', () => {
  it('finds a race, shrinks it to one sound and one line, and writes a file that fails until it is fixed', async () => {
    const { results, campaign } = await simulateHunt(racy(BEFORE_REPLY), { ...SHORT, maxCalls: 40 });
    const [bug, another] = results.hunt.bugs;
    expect([results.exit_code, another]).toEqual([1, undefined]);
    expect(results.calls.length).toBeLessThanOrEqual(40);
    expect(bug).toMatchObject({ check: 'dead_air', failed: 4, trials: 4 });
    expect(bug.window.to_s - bug.window.from_s).toBeCloseTo(0.17, 1);
    expect(new Set(results.hunt.shots.map(({ failed }) => failed))).toEqual(new Set([undefined, 'dead_air']));

    const folder = makeProject();
    const origin = { author: campaign.author, turns: campaign.survey.turns, env: {} };
    await writeFound(campaign.hunter.bugs[0], new RunFolder(folder), origin);
    expect(readFileSync(join(folder, bug.file), 'utf8')).toMatch(/failed dead_air in 4 of 4 calls/);
    const [found] = scenariosIn(join(folder, bug.file));
    expect([found.script.length, found.chaos.length]).toEqual([1, 1]);
    // It freezes before its greeting, so only a control call shows that it can speak.
    const frozen = await callOnce(found, racy(BEFORE_REPLY));
    const [controlPlan] = ledgerOf(frozen).controlPlans();
    const control = await simulate(
      controlPlan,
      (clock, line) => new RaceAgent(clock, line, racy(BEFORE_REPLY)),
    );
    expect(failedChecks(judge(frozen, control).calls[0])).toEqual(['dead_air']);
    expect(judge(await callOnce(found, AGENT)).verdict).toBe('pass');
  });

  it('reports nothing about an agent that pauses for each sound and goes on, in a tool call too', async () => {
    const { results } = await simulateHunt(GOOD_AGENT, { maxCalls: 30 });
    expect([results.verdict, verdictsOf(results)]).toEqual(['pass', { clean: 'pass', search: 'pass' }]);
  });

  it('does not count a tool call as a pause for "mm-hmm", when a cough had cut the filler in two', async () => {
    const events = [
      { cough: { on: 'agent_reply', turn: 2, after_s: 0.69 } },
      { backchannel: { on: 'agent_resume', turn: 2, after_s: 0.13, at_edge: true } },
    ];
    const [scenario] = scenariosIn({ caller: { script: [LINE, LINE] }, chaos: { events } });
    const [call] = judge(await callOnce(scenario, GOOD_AGENT)).calls;
    expect([call.disturbances[1].outcome, failedChecks(call)]).toEqual(['resumed', []]);
  });

  it('tells two bugs apart, and hunts only the check that it is given', async () => {
    const agent = racy(
      { ...BEFORE_REPLY, fromS: -0.4 },
      { edge: 'reply_start', fromS: 0.3, toS: 0.7, effect: 'drops_reply' },
    );
    const checksOf = async (options) =>
      (await simulateHunt(agent, { ...SHORT, repeats: 2, ...options })).results.hunt.bugs.map(
        ({ check }) => check,
      );
    expect((await checksOf({ maxCalls: 60 })).sort()).toEqual(['dead_air', 'false_yield']);
    expect(await checksOf({ maxCalls: 25, check: 'false_yield' })).toEqual(['false_yield']);
  });

  it('holds a slow agent to its own clean calls, and leaves a failure that comes only once to review', async () => {
    const agent = (clock, line, { id }) =>
      new RaceAgent(clock, line, { ...AGENT, thinkS: id === 'search--t2' ? 3 : 1.2 });
    const { results } = await simulateHunt(agent, { ...SHORT, maxCalls: 25 });
    expect([verdictsOf(results), results.hunt.bugs]).toEqual([
      { clean: 'fail', search: 'review', shrink: 'pass' },
      [],
    ]);
    expect(results.notices.join()).toMatch(/late only after 2\.50 s/);
  });

  it('does not pass when the budget ends before a failure is repeated, or the agent stops answering', async () => {
    const always = racy({ ...BEFORE_REPLY, sound: undefined, turn: 1, fromS: -1, toS: 2.5 });
    const { results: poor } = await simulateHunt(always, { ...SHORT, maxCalls: 4 });
    expect([poor.exit_code, poor.scenarios.at(-1).reason]).toEqual([2, expect.stringMatching(/--resume/)]);

    const vanishing = (clock, line, { scenario }) => {
      if (scenario !== 'clean') line.end({ reason: 'no_connection', detail: 'Refused.' });
      return new RaceAgent(clock, line, AGENT);
    };
    const { results: gone } = await simulateHunt(vanishing, SHORT);
    expect([gone.exit_code, gone.calls.length]).toEqual([2, 11]);
  });

  it('blames a condition and not the sounds beside it, and says if the budget left that open', async () => {
    const agent = (clock, line, { chaos }) =>
      new RaceAgent(clock, line, { ...AGENT, thinkS: chaos.some(({ type }) => type === 'noise') ? 2 : 0.2 });
    const recipesWith = async (maxCalls) => {
      const { results } = await simulateHunt(agent, { ...SHORT, repeats: 2, maxCalls, atOnce: 3 });
      return results.hunt.bugs.map(({ recipe }) => recipe);
    };
    expect(await recipesWith(16)).toEqual(['noise']);
    expect(await recipesWith(8)).toEqual([expect.stringMatching(/noise.*the budget ended/)]);
  });

  it('does not stretch a window into the quiet because the clean calls were greeted late', async () => {
    const dropping = racy({ edge: 'reply_start', turn: 0, fromS: 0, toS: 3, effect: 'drops_reply' });
    const agent = (clock, line, { scenario }) =>
      new RaceAgent(clock, line, {
        ...dropping,
        greeting: { samples: speech(3) },
        greetAfterS: scenario === 'clean' ? 1.5 : 0.1,
      });
    const options = { ...SHORT, check: 'false_yield', repeats: 2, stopsAtBug: true };
    const { campaign } = await simulateHunt(agent, options);
    expect(campaign.hunter.bugs[0].window.fromS).toBeGreaterThan(1.1);
  });

  it('keeps to its minutes', async () => {
    const { elapsedS, results } = await simulateHunt(AGENT, { ...SHORT, maxMinutes: 2 });
    expect(elapsedS).toBeLessThan(120);
    expect(verdictsOf(results).search).toBe('pass');
  });

  it('goes on where it was stopped, placing no call twice', async () => {
    const [agent, options] = [
      racy({ ...BEFORE_REPLY, fromS: -0.5 }),
      { ...SHORT, repeats: 2, maxCalls: 30, seed: 5 },
    ];
    const whole = await simulateHunt(agent, options);
    const first = await simulateHunt(agent, { ...options, stopsAt: ({ id }) => id === 'shrink--t2' });
    expect([first.results.exit_code, first.results.hunt.bugs]).toEqual([2, []]);
    const earlier = { kept: first.dialled, lost: [] };
    const rest = await simulateHunt(agent, { ...options, earlier, stored: first.stored });
    expect([...first.dialled, ...rest.dialled]).toEqual(whole.dialled);
    expect(rest.results).toEqual(whole.results);
  });
});

describe('margins', () => {
  const measure = async (agent, options) =>
    (await simulateHunt(agent, { source: 'margins.yaml', ...options })).results;

  it.each([0.4, 0.7, 1.1])('finds an endpointing delay of %d s, in 12 calls', async (endpointS) => {
    const random = randomStream(endpointS);
    const agent = { ...AGENT, endpointS, thinkS: 0, jitterS: () => 0.03 * random() };
    const { hunt, calls } = await measure(agent, { margins: ['pause_s'] });
    expect(Math.abs(hunt.margins[0].value - endpointS)).toBeLessThan(0.06);
    expect(calls.length).toBeLessThanOrEqual(12);
  });

  it('finds what stops an agent, fails a limit, and says what the scenario cannot measure', async () => {
    const agent = { ...AGENT, replies: [{ samples: speech(4) }] };
    const { hunt, notices, exit_code } = await measure(agent, {
      margins: [],
      limits: { stop_length_s: 0.4 },
    });
    const { pause_s, stop_length_s, stop_level_db, echo_level_db } = Object.fromEntries(
      hunt.margins.map((margin) => [margin.name, margin]),
    );
    expect([exit_code, stop_length_s.verdict, pause_s.verdict]).toEqual([1, 'fail', 'pass']);
    expect(stop_length_s.value).toBeCloseTo(0.23, 1);
    // Its threshold is 12 dB under the loudest frames of either voice.
    for (const { value } of [stop_level_db, echo_level_db]) expect(Math.abs(value + 12.5)).toBeLessThan(2);
    expect(notices.filter((notice) => /was not measured.*facts/.test(notice))).toHaveLength(2);
  });
});

describe("anchors in an agent's pauses", () => {
  // Live, the long fade of an unbroken tone is taken for ambience.
  const crisp = (seconds) => speech(seconds, { fadeS: 0.04 });
  const CRISP = {
    ...GOOD_AGENT,
    threshold: 2000,
    greeting: { samples: crisp(2.5) },
    replies: [GOOD_AGENT.replies[0], { samples: withPause(speech(1.2, { peak: 9000 }), 2, crisp(5.5)) }],
  };
  const startsS = async (...events) => {
    const [scenario] = scenariosIn({ caller: { script: [LINE, LINE] }, chaos: { events } });
    const [call] = judge(await callOnce(scenario, CRISP)).calls;
    const { agent } = call.speech;
    return { call, agent, atS: call.disturbances.map(({ at_s }) => at_s) };
  };
  const cough = (fields) => ({ cough: { level_db: -30, ...fields } });

  it('times a sound from the end of the greeting, of a filler or of a reply, or from where it goes on', async () => {
    const { call, agent, atS } = await startsS(
      cough({ on: 'agent_pause', turn: 0, after_s: 1.9 }),
      cough({ on: 'agent_pause', turn: 2, after_s: 0.4 }),
      cough({ on: 'agent_resume', turn: 2, after_s: 1 }),
      cough({ on: 'agent_pause', turn: 2, into_s: 2, after_s: 0.3 }),
    );
    const wantedS = [agent[0].end_s + 1.9, agent[2].end_s + 0.4, agent[3].start_s + 1, agent[3].end_s + 0.3];
    expect(atS).toEqual(wantedS.map((one) => expect.closeTo(one, 1)));
    expect(call.verdict).toBe('pass');
  });

  it('counts a sound that meets the end of a reply only if that is where it is meant to be', async () => {
    const late = { on: 'agent_reply', turn: 1, after_s: 3.2 };
    expect((await startsS(cough(late))).call.verdict).toBe('not_run');
    expect((await startsS(cough({ ...late, at_edge: true }))).call.verdict).toBe('pass');
  });

  it.each([
    ['another sound', { cough: { on: 'agent_pause', turn: 1, after_s: 2 } }, 1],
    ['a barge-in', { barge_in: { on: 'connect', after_s: 9.3, say: 'Sorry, say that once again' } }, 1],
    [
      'a tool call',
      { barge_in: { on: 'agent_pause', turn: 2, after_s: 1.5, say: 'Sorry, say that again' } },
      2,
    ],
  ])(
    'does not blame an agent that paused for "mm-hmm" and was then held up by %s',
    async (_, event, turn) => {
      const events = [{ backchannel: { on: 'agent_reply', turn, after_s: 1, at_edge: true } }, event];
      const [scenario] = scenariosIn({ caller: { script: [LINE, LINE] }, chaos: { events } });
      expect(failedChecks(judge(await callOnce(scenario, GOOD_AGENT)).calls[0])).toEqual([]);
    },
  );
});
