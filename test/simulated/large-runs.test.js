import { describe, expect, it } from 'vitest';
import { toSamples } from '../../src/core/time.ts';
import { encodeFindings, hearSuspects } from '../../src/runner/follow-up.ts';
import { Ledger } from '../../src/runner/ledger.ts';
import { Recordings } from '../../src/runner/recordings.ts';
import { shardOf, undealt } from '../../src/runner/shard.ts';
import {
  BACKCHANNEL,
  BARGE_IN,
  hearing,
  judge,
  ledgerOf,
  makePlan,
  simulate,
  speech,
  withPause,
} from '../support/simulate.js';

const verdictsOf = ({ calls }) =>
  calls.map(({ verdict, findings, disturbances }) => ({
    verdict,
    findings: findings.map(({ check, verdict: found, message }) => [check, found, message]),
    disturbances,
  }));

/** Judges calls as a large run does: with no words, but for those that it then asks for. */
async function judgeSparingly(records, recognize) {
  const untranscribed = (stretch) => ({ ...stretch, text: '', untranscribed: true });
  const ledger = ledgerOf(
    ...records.map((one) => ({
      ...one,
      heard: { ...one.heard, stretches: one.heard.stretches.map(untranscribed) },
    })),
  );
  const [heardIn, encoded] = [[], []];
  const recordings = new Recordings({ env: {} });
  recordings.transcriber.wordsIn = async (_, { id }, __, { start_s, end_s }) => {
    heardIn.push(id);
    return recognize(
      records.find(({ plan }) => plan.id === id).right.subarray(toSamples(start_s), toSamples(end_s)),
    );
  };
  recordings.ensureMedia = async (_, id) => encoded.push(id);
  const run = { ledger, folder: { writeHeard() {}, has: (id) => encoded.includes(id) } };
  await hearSuspects(run, recordings);
  await encodeFindings(run, recordings);
  return { results: ledger.results(true), heardIn, encoded };
}

describe('a run that cannot transcribe everything', () => {
  const [GREETING, FIRST, REST, FILLER] = [2, 1.2, 4, 2.8].map((seconds) => speech(seconds));
  const recognize = hearing(
    [GREETING, 'Hello.'],
    [FIRST, 'We open at five.'],
    [REST, 'And we close at ten, every day of the week.'],
    [FILLER, 'Let me check that for you.'],
  );
  const call = (plan, agent, options) =>
    simulate(makePlan(plan), { greeting: GREETING, replies: [REST], ...agent }, { recognize, ...options });

  it('recognises nothing in calls that plainly pass, and says what it left out', async () => {
    const records = [
      await call({ chaos: [BARGE_IN] }),
      await call({ trial: 2, chaos: [BACKCHANNEL] }, { overlap: 'ignore' }),
    ];
    const { results, heardIn, encoded } = await judgeSparingly(records, recognize);
    expect([results.verdict, heardIn, encoded]).toEqual(['pass', [], []]);
    expect(results.calls[0]).toMatchObject({
      left_out: ['repeated_speech', 'spurious_reply'],
      metrics: { repeats: null, spurious_replies: null },
    });
    expect(results.notices.join(' ')).toMatch(
      /callback report.*2 of 2 calls .* repeated_speech and spurious_reply/,
    );
  });

  const paused = { replies: [withPause(FIRST, 0.7, REST)] };
  it.each([
    ['is slow', {}, { latenciesS: [2.5] }],
    ['talks over a barge-in', { chaos: [BARGE_IN] }, { overlap: 'ignore' }],
    ['stops for a backchannel', { chaos: [BACKCHANNEL] }, { overlap: 'stop' }],
    ['starts again after one', { chaos: [BACKCHANNEL] }, { overlap: 'restart' }],
    [
      'only pauses at one, as it does when left alone',
      { chaos: [{ ...BACKCHANNEL, after_s: 0.9 }] },
      { ...paused, overlap: 'ignore' },
    ],
    [
      'only pauses at a barge-in',
      { chaos: [{ ...BARGE_IN, say: 'Wait', after_s: 0.9 }] },
      { ...paused, overlap: 'ignore' },
    ],
    ['goes quiet after "let me check"', {}, { replies: [FILLER] }],
    ['hangs up early', {}, { hangUpAtTurn: 2 }],
  ])('gives the verdicts of a full run for an agent that %s', async (_, plan, agent) => {
    const records = [
      await call(plan, agent, { isLive: true, sparesWords: true }),
      await call(
        { scenario: 'clean' },
        { replies: agent.replies ?? [REST] },
        { isLive: true, sparesWords: true },
      ),
    ];
    const { results, heardIn, encoded } = await judgeSparingly(records, recognize);
    expect(verdictsOf(results)).toEqual(verdictsOf(judge(...records)));
    expect(heardIn).toContain('test--t1');
    expect(encoded).toEqual(results.calls.filter(({ verdict }) => verdict !== 'pass').map(({ id }) => id));
  });

  it('transcribes the undisturbed twin of a stop in a call that has all its words', async () => {
    const [cut, twin] = [await call({ chaos: [BARGE_IN] }), await call({ scenario: 'clean' })];
    const stretches = twin.heard.stretches.map((stretch) => ({ ...stretch, text: '', untranscribed: true }));
    const [{ spans }] = ledgerOf(cut, { ...twin, heard: { ...twin.heard, stretches } }).suspects();
    expect(spans.map(({ start_s }) => start_s)).toContain(stretches[1].start_s);
  });

  it('recognises only short replies while the call goes on', async () => {
    const { events } = await call({}, { replies: [REST, FIRST] }, { isLive: true, sparesWords: true });
    expect(events.filter(({ type }) => type === 'agent_words').map(({ text }) => text)).toEqual([
      'We open at five.',
    ]);
  });

  it('does not blame the agent when the caller went on because "let me check" was recognised too late', async () => {
    const agent = { replies: [withPause(FILLER, 4.3, REST)], overlap: 'ignore' };
    const script = ['Book a table', 'For two please, and by the window if you have one'];
    const callWith = async (wordsAfterMs) =>
      ledgerOf(await call({ script }, agent, { isLive: true, wordsAfterMs }));
    expect((await callWith(100)).results(true).verdict).toBe('pass');
    const late = await callWith(9000);
    expect(late.results(true).calls[0]).toMatchObject({
      verdict: 'not_run',
      reason: expect.stringMatching(/too late/),
    });
    expect([...late.spoiledIds()]).toEqual(['test--t1']);
  });
});

describe('shards', () => {
  const jobOf = (scenario, trials, rest) => ({
    drafts: Array.from({ length: trials }, (_, i) => makePlan({ scenario, trial: i + 1, ...rest })),
  });
  const work = { jobs: [jobOf('a', 5), jobOf('b', 1), jobOf('c', 7)] };
  const plansOf = ({ jobs }) => jobs.flatMap(({ drafts }) => drafts);

  it.each([1, 2, 5, 13])('hold every call once, evenly, when there are %i', (count) => {
    const shards = Array.from({ length: count }, (_, i) => plansOf(shardOf(work, { index: i + 1, count })));
    expect(undealt(shards)).toEqual(plansOf(work));
    expect(shards[0].length - shards.at(-1).length).toBeLessThanOrEqual(1);
  });

  it('are refused when one would be empty', () => {
    expect(() => shardOf(work, { index: 1, count: 14 })).toThrow(/13 calls, which is too few/);
  });

  it("are of one run whatever the agent's address, and not with another seed", () => {
    const suiteOf = (rest) => shardOf({ jobs: [jobOf('a', 2, rest)] }, { index: 1, count: 2 }).shard.suite;
    expect([suiteOf({ agent: 'other' }) === suiteOf(), suiteOf({ seed: 1 }) === suiteOf()]).toEqual([
      true,
      false,
    ]);
  });
});

describe('a load test', () => {
  const REFUSED = (_, line) => {
    line.end({ reason: 'busy', detail: 'The agent was busy.' });
    return { hear() {} };
  };

  /** Each level is its agents, one for each call. */
  async function loadOf(levels, { stalls, peakOf = (count) => count } = {}) {
    const ledger = new Ledger({ run_id: 'run', notices: [] }, []);
    for (const agents of levels) {
      const scenario = `test-at-${agents.length}`;
      const plans = agents.map((_, i) => makePlan({ scenario, trial: i + 1 }));
      ledger.addStage(
        { concurrency: agents.length, peak: peakOf(agents.length), scenarios: [scenario] },
        plans,
      );
      for (const [i, plan] of plans.entries())
        ledger.add(await simulate(plan, agents[i], { stalls: agents.length > 1 ? stalls : [] }));
    }
    return ledger.results(true);
  }
  const SLOW = { latenciesS: [2] };

  it('names the level at which replies pass their limit', async () => {
    const { load, exit_code } = await loadOf([[{}], [{}, {}], [{}, SLOW, SLOW]]);
    expect([exit_code, load.breaks_at, load.holds_at]).toEqual([1, 3, 2]);
    expect(load.levels[2]).toMatchObject({
      reason: 'response_latency',
      failed: 2,
      latency_p95_s: expect.closeTo(2, 1),
    });
  });

  it('takes refused calls for a break, unless the agent never answered any', async () => {
    const { load, exit_code } = await loadOf([[{}], [{}, REFUSED]]);
    expect([exit_code, load.breaks_at, load.levels[1].dropped]).toEqual([1, 2, 1]);
    expect(await loadOf([[REFUSED]])).toMatchObject({
      exit_code: 2,
      load: { breaks_at: null, holds_at: null },
    });
  });

  it.each([
    [
      'our frames were late',
      [SLOW, {}],
      { stalls: Array.from({ length: 12 }, (_, i) => [500 + 1000 * i, 580 + 1000 * i]) },
      /own frames/,
    ],
    ['the calls were not all up at once', [{}, {}], { peakOf: () => 1 }, /Only 1 call of 2/],
  ])('neither passes nor fails a level at which %s', async (_, agents, options, reason) => {
    const { load, exit_code } = await loadOf([[{}], agents], options);
    expect([exit_code, load.breaks_at, load.holds_at]).toEqual([2, null, 1]);
    expect(load.levels[1].reason).toMatch(reason);
  });
});
