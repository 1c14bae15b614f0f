import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import { BARGE_IN, callResult, judge, makePlan, simulate, speech } from '../support/simulate.js';

function expectWithinMs(measuredS, trueS, toleranceMs) {
  expect(Math.abs(measuredS - trueS) * 1000).toBeLessThanOrEqual(toleranceMs);
}

describe.each(['paced', 'burst', 'stream'])('an agent that is %s', (pacing) => {
  it.each([6000, 150])('is timed to 4 ms when its voice peaks at %i', async (peak) => {
    const voice = { greeting: speech(2, { peak }), replies: [speech(4, { peak })] };
    const latenciesS = [0.613, 0.947, 1.201];
    const call = await callResult(
      { chaos: [BARGE_IN] },
      { ...voice, pacing, latenciesS, yieldsS: [0.333], threshold: 0 },
    );
    expect(call.replies).toHaveLength(3);
    for (const [i, { latency_s }] of call.replies.entries()) expectWithinMs(latency_s, latenciesS[i], 4);
    expectWithinMs(call.disturbances[0].yield_s, 0.333, 4);
    expect(call).toMatchObject({ verdict: 'pass', disturbances: [{ landed: true, outcome: 'yielded' }] });
  });
});

it('records an echo at zero delay, to the sample', async () => {
  const echo = (_, line) => ({ hear: (frame) => line.audio(frame) });
  const { left, right } = await simulate(makePlan({ speaks_first: true }), echo);
  expect(left.some((sample) => sample !== 0)).toBe(true);
  expect(Buffer.from(right.buffer).equals(Buffer.from(left.buffer))).toBe(true);
});

it('hears an agent that bursts and never clears keep talking, as a phone would', async () => {
  const call = await callResult({ chaos: [BARGE_IN] }, { pacing: 'burst', sendsClear: false });
  expect(call.disturbances[0].outcome).toBe('kept_talking');
  expect(failedChecks(call)).toEqual(['talk_over', 'time_to_yield']);
});

it('places a barge-in at its offset from the first sound of the turn', async () => {
  const call = await callResult({ chaos: [{ ...BARGE_IN, after_s: 0.837 }] });
  expectWithinMs(call.disturbances[0].at_s - call.speech.agent[1].start_s, 0.837, 5);
});

describe("a stall of Callback's own", () => {
  it('leaves no gap and no standing queue in a stream', async () => {
    const agent = { pacing: 'stream', leadMs: 0 };
    const [clean, stalled] = [
      await simulate(makePlan(), agent),
      await simulate(makePlan(), agent, { stalls: [[1003, 1190]] }),
    ];
    expect(Buffer.from(stalled.right.buffer).equals(Buffer.from(clean.right.buffer))).toBe(true);
    expect(stalled.events).toContainEqual({ type: 'stall', t_s: 1.003, end_s: 1.19 });
  });

  it('leaves none when it falls on the handshake', async () => {
    const call = await callResult({}, { pacing: 'stream' }, { stalls: [[0, 50]] });
    for (const { latency_s } of call.replies) expectWithinMs(latency_s, 0.7, 4);
    expect(call.replies).toHaveLength(2);
  });

  it('leaves none in an agent that sends a frame for each of ours', async () => {
    const echo = (_, line) => ({ hear: (frame) => line.audio(frame) });
    const { left, right } = await simulate(makePlan({ speaks_first: true }), echo, { stalls: [[503, 700]] });
    expect(Buffer.from(right.buffer).equals(Buffer.from(left.buffer))).toBe(true);
  });

  it('never pushes a reply over its limit', async () => {
    const endMs = (await callResult({})).replies[0].at_s * 1000;
    const call = await callResult({}, { latenciesS: [1.45] }, { stalls: [[endMs - 100, endMs + 100]] });
    expect(call.replies[0].latency_s).toBeGreaterThan(1.5);
    expect(call).toMatchObject({
      verdict: 'pass',
      findings: [{ check: 'response_latency', verdict: 'note' }],
    });
  });

  it('turns a failure into not_run when our frames were too late to trust', async () => {
    const stalls = Array.from({ length: 10 }, (_, i) => [i * 1000 + 1, i * 1000 + 90]);
    const results = judge(await simulate(makePlan(), { latenciesS: [3] }, { stalls }));
    expect(results.calls[0].harness.frame_late_p99_ms).toBeGreaterThan(20);
    expect(results).toMatchObject({ exit_code: 2, calls: [{ verdict: 'not_run', findings: [] }] });
    expect(results.scenarios[0].reason).toContain('late at p99');
  });
});

it('does not charge jitter to the agent, or count it as our lateness', async () => {
  const chaos = [{ type: 'jitter', ms: 300 }, BARGE_IN];
  const call = await callResult({ chaos }, { latenciesS: [1.4], yieldsS: [0.55] });
  for (const { latency_s, held_s } of call.replies) {
    expectWithinMs(latency_s, 1.4, 5);
    expect(held_s).toBeGreaterThan(0.1);
  }
  expectWithinMs(call.disturbances[1].yield_s, 0.55, 5);
  expect(call).toMatchObject({ verdict: 'pass', harness: { frame_late_p99_ms: 0 } });
});
