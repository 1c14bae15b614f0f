import { describe, expect, it } from 'vitest';
import { failedChecks } from '../support/cli.js';
import { ScriptedAgent } from '../support/scripted-agent.js';
import { BACKCHANNEL, BARGE_IN, callResult, judge, makePlan, simulate, speech } from '../support/simulate.js';
import { strengthAt } from '../support/tones.js';

const LIVEKIT = { transport: { name: 'livekit', delay_s: 0.1, calibrated_at: null } };
const PROFILED = { profiled_limits: ['response_latency_p95_s', 'time_to_yield_p95_s'] };

const messageOf = ({ findings }, check) => findings.find((finding) => finding.check === check)?.message;

function scripted(clock, line, options) {
  return new ScriptedAgent(clock, line, { greeting: speech(2), replies: [speech(4)], ...options });
}

describe('a mark', () => {
  async function answeredAtMs(act) {
    const answers = {};
    await simulate(makePlan({ max_duration_s: 6 }), (clock, line) => {
      const mark = (name) => line.mark(() => Object.assign(answers, { [name]: Math.round(clock.nowMs()) }));
      clock.at(105, () => act({ ...line, mark }, clock));
      return { hear() {} };
    });
    return Object.entries(answers);
  }

  it('is answered when the audio before it has played, or at once if none waits', async () => {
    const answers = await answeredAtMs(({ audio, mark }) => {
      mark('idle');
      audio(speech(1.003));
      mark('first');
      audio(speech(0.004));
      mark('second');
    });
    expect(answers).toEqual([
      ['idle', 105],
      ['first', 1108],
      ['second', 1112],
    ]);
  });

  it('is answered by a clear, once and in order', async () => {
    const answers = await answeredAtMs(({ audio, mark, clear }, clock) => {
      for (const name of ['first', 'second']) {
        audio(speech(2));
        mark(name);
      }
      clock.at(700, clear);
    });
    expect(answers).toEqual([
      ['first', 700],
      ['second', 700],
    ]);
  });
});

describe('an agent that flushes whenever the caller starts, as Pipecat does', () => {
  const flushing = (options) => (clock, line) => {
    const agent = scripted(clock, line, options);
    const onCallerStart = agent.onCallerStart.bind(agent);
    agent.onCallerStart = (onsetMs) => {
      const speechEndMs = agent.speech.endMs;
      onCallerStart(onsetMs);
      clock.at(Math.max(onsetMs + 370, speechEndMs + 50), line.clear);
    };
    return agent;
  };

  it('has not stopped for a backchannel that met the end of its sentence', async () => {
    const call = await callResult(
      { chaos: [{ ...BACKCHANNEL, after_s: 3.7 }] },
      flushing({ overlap: 'ignore' }),
    );
    expect(call).toMatchObject({ verdict: 'not_run', findings: [], disturbances: [{ landed: false }] });
  });

  it('has not yielded to a barge-in that met it', async () => {
    const call = await callResult({ chaos: [{ ...BARGE_IN, after_s: 3.7 }] }, flushing({ yieldsS: [5] }));
    expect(call).toMatchObject({ verdict: 'not_run', disturbances: [{ landed: false, yield_s: null }] });
  });
});

describe("LiveKit's warm-up", () => {
  const onGreeting = (after_s, say = BARGE_IN.say) => [{ ...BARGE_IN, turn: 1, after_s, say }];
  const onFramework = (options) => (clock, line) => {
    line.report({ type: 'agent_state', state: 'listening' });
    return scripted(clock, line, options);
  };
  const deafAtFirst = (clock, line) => {
    const agent = onFramework({ greeting: speech(6) })(clock, line);
    return { hear: (frame) => clock.nowMs() > 3000 && agent.hear(frame), close: () => agent.close() };
  };

  it('is named for a late stop and for the talk-over, in place of a profile', async () => {
    const call = await callResult({ ...LIVEKIT, ...PROFILED, chaos: onGreeting(1.8) }, deafAtFirst);
    expect(failedChecks(call)).toEqual(['talk_over', 'time_to_yield']);
    expect(messageOf(call, 'time_to_yield')).toMatch(/first 3 s .*aec_warmup_duration.*later turn\.$/);
    expect(messageOf(call, 'talk_over')).toContain('aec_warmup_duration');
  });

  it('is named for words that it lost altogether', async () => {
    const call = await callResult({ ...LIVEKIT, chaos: onGreeting(0.5, 'Wait please') }, deafAtFirst);
    expect(messageOf(call, 'time_to_yield')).toMatch(/kept talking.*aec_warmup_duration/);
  });

  it('is noted for a backchannel that the agent may not have heard', async () => {
    const call = await callResult({ ...LIVEKIT, chaos: [{ ...BACKCHANNEL, turn: 1 }] }, deafAtFirst);
    expect([call.verdict, messageOf(call, 'false_yield')]).toEqual([
      'pass',
      expect.stringContaining('may not have heard'),
    ]);
  });

  it.each([
    ['on another transport', { chaos: onGreeting(1.8) }, deafAtFirst],
    ['on a later turn', { ...LIVEKIT, chaos: [BARGE_IN] }, onFramework({ overlap: 'ignore' })],
    [
      'for an agent that is not on LiveKit Agents',
      { ...LIVEKIT, chaos: onGreeting(0.5) },
      { greeting: speech(3), overlap: 'ignore' },
    ],
    [
      'if the agent stopped within it',
      { ...LIVEKIT, chaos: onGreeting(0.5) },
      onFramework({ greeting: speech(6), yieldsS: [0.9] }),
    ],
    [
      'if the agent talked on long after it',
      { ...LIVEKIT, chaos: onGreeting(2.6) },
      onFramework({ greeting: speech(9), overlap: 'ignore' }),
    ],
  ])('is not named %s', async (_, plan, agent) => {
    const call = await callResult(plan, agent);
    expect(failedChecks(call)).toContain('time_to_yield');
    expect(JSON.stringify(call.findings)).not.toContain('aec_warmup_duration');
  });
});

describe('a failure names a profile', () => {
  const yieldMessage = async (plan, agent) =>
    messageOf(await callResult({ chaos: [BARGE_IN], ...plan }, agent), 'time_to_yield');

  it('that is the tightest one to fit', async () => {
    expect(await yieldMessage(PROFILED, { yieldsS: [0.7] })).toMatch(/--profile typical` allows 1.20 s\.$/);
    expect(await yieldMessage(PROFILED, { yieldsS: [1.5] })).toMatch(/--profile relaxed` allows 2.00 s\.$/);
  });

  it.each([
    ['none fits', PROFILED, { yieldsS: [2.2] }],
    ['the scenario sets the limit', {}, { yieldsS: [0.7] }],
    ['the agent only ran out of words', PROFILED, { overlap: 'ignore', replies: [speech(1.9)] }],
  ])('unless %s', async (_, plan, agent) => {
    expect(await yieldMessage(plan, agent)).toMatch(/at p95\)\.$/);
  });
});

describe("a transport's delay", () => {
  it('is stated, and is not subtracted', async () => {
    const results = judge(await simulate(makePlan(LIVEKIT), { latenciesS: [1.55] }));
    expect(results).toMatchObject({
      verdict: 'fail',
      notices: [expect.stringMatching(/livekit .* 100 ms .*calibrate/)],
    });
    expect(results.calls[0].transport).toEqual(LIVEKIT.transport);
    expect(messageOf(results.calls[0], 'response_latency')).toMatch(
      /took 1.55 s.*includes about 0.10 s that LiveKit adds/,
    );
  });

  it('that our own stall left in a jitter buffer is not charged to the agent', async () => {
    const stalledEarlier = (clock, line) => {
      clock.at(2000, () => line.late(150));
      return scripted(clock, line, { latenciesS: [1.6, 0.7] });
    };
    expect((await callResult(LIVEKIT, stalledEarlier)).verdict).toBe('pass');
    expect((await callResult({}, stalledEarlier)).verdict).toBe('fail');
  });
});

it('hears a paced track as exactly as a queue, under a second track of ambience', async () => {
  const inRoom = (clock, line) => {
    const hiss = Int16Array.from({ length: 320 }, (_, i) => (((i * 7919) % 61) - 30) / 4);
    const audio = (samples) =>
      clock.at(clock.nowMs() + 10, () => {
        line.trackAudio('voice', samples, 10);
        line.trackAudio('ambience', hiss, 10);
      });
    return scripted(clock, { audio }, { pacing: 'stream', leadMs: 0, latenciesS: [0.9], yieldsS: [0.4] });
  };
  const { right, ...record } = await simulate(makePlan({ ...LIVEKIT, chaos: [BARGE_IN] }), inRoom);
  const [call] = judge(record).calls;
  expect(right.subarray(40_000, 40_320).some((sample) => sample !== 0)).toBe(true);
  expect([call.verdict, call.replies[0].latency_s, call.disturbances[0].yield_s]).toEqual([
    'pass',
    expect.closeTo(0.9, 2),
    expect.closeTo(0.4, 2),
  ]);
});

it('does not blame the agent for a silence that turns out to be a dead line', async () => {
  const deadLine = (clock, line) => {
    const agent = scripted(clock, line, { deadFromTurn: 2 });
    const close = () => agent.close() ?? { reason: 'connection_lost', detail: 'The server is gone.' };
    return { hear: (frame) => agent.hear(frame), close };
  };
  expect(await callResult({}, deadLine)).toMatchObject({
    verdict: 'not_run',
    reason: 'The server is gone.',
    findings: [],
  });
});

describe('dtmf', () => {
  const dtmf = (params) => ({ chaos: [{ type: 'dtmf', digits: '1#0', ...params }] });

  it('sends each key as an event and as its two tones, and times the reply from the last', async () => {
    const record = await simulate(makePlan(dtmf({ turn: 1 })), { latenciesS: [1.2] });
    const [call] = judge(record).calls;
    const [{ at_s, end_s }] = call.disturbances;
    expect(record.keys.map(({ key, atMs }) => [key, Math.round(atMs - at_s * 1000)])).toEqual([
      ['1', 120],
      ['#', 320],
      ['0', 520],
    ]);
    const hash = record.left.subarray((at_s + 0.21) * 16_000, (at_s + 0.31) * 16_000);
    expect([697, 770, 852, 941, 1209, 1336, 1477].filter((hz) => strengthAt(hash, hz) > 1000)).toEqual([
      941, 1477,
    ]);
    expect(call).toMatchObject({
      verdict: 'pass',
      replies: [{ at_s: end_s, latency_s: expect.closeTo(1.2, 2) }, {}],
    });
  });

  it('does not time a reply that began over silent keys and ran on past them', async () => {
    const call = await callResult(dtmf({ turn: 1, digits: '1'.repeat(10), send: 'events' }));
    expect([call.verdict, call.replies.length]).toEqual(['pass', 1]);
  });

  it('does not take speech that was over before the last key for an answer', async () => {
    const call = await callResult(dtmf({ turn: 1, digits: '1'.repeat(40), send: 'events' }));
    expect(failedChecks(call)).toEqual(['dead_air']);
    expect(messageOf(call, 'dead_air')).toContain('after the keys that followed "Book a table"');
  });

  it('at a set time does not count against an agent that waits for the tones to end', async () => {
    const call = await callResult(dtmf({ on: 'time', at_s: 4.7, digits: '1'.repeat(10) }));
    expect(call).toMatchObject({
      verdict: 'pass',
      replies: [{ at_s: call.disturbances[0].end_s, latency_s: expect.closeTo(0.7, 2) }, {}],
    });
  });

  it('acts at a time, and has not landed if the call was over by then', async () => {
    const early = await simulate(makePlan(dtmf({ on: 'time', at_s: 1, send: 'tones' })), {
      overlap: 'ignore',
    });
    expect([early.keys, judge(early).verdict]).toEqual([[], 'pass']);
    expect((await callResult(dtmf({ on: 'time', at_s: 170 }))).reason).toContain('ended before at_s');
  });
});
