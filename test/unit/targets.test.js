import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { explain } from '../../src/core/errors.ts';
import { planWork } from '../../src/runner/jobs.ts';
import { loadProject } from '../../src/scenario/project.ts';
import { loadScenarios } from '../../src/scenario/scenarios.ts';
import { makeProject } from '../support/cli.js';

const KEYS = { LIVEKIT_API_KEY: 'key', LIVEKIT_API_SECRET: 'hush' };

/** The first call's target and plan, with the run's notices, or else what stops it. */
function plan({ config = {}, scenario = {}, env = KEYS, files, ...flags }) {
  const root = makeProject({
    'callback.yaml': config,
    'one.yaml': { caller: { script: ['Hi'] }, ...scenario },
    ...files,
  });
  const problems = [];
  const project = loadProject(join(root, 'callback.yaml'), env, problems);
  const scenarios = loadScenarios([join(root, 'one.yaml')], project, problems);
  if (problems.length > 0) return problems.map(({ message }) => message).join('\n');
  try {
    const { jobs, notices } = planWork(scenarios, project, { seed: 0, ...flags });
    return { target: jobs[0].target, draft: jobs[0].drafts[0], notices };
  } catch (error) {
    return explain(error);
  }
}

describe('--transport', () => {
  it("applies to a scenario's URL, which stays as it was written", () => {
    const agent = 'ws://127.0.0.1:5050/Media?lang=en&b=%20';
    expect(plan({ scenario: { agent }, transport: 'twilio-stream' })).toMatchObject({
      target: { url: agent, transport: 'twilio-stream', sampleRateHz: 8000 },
      draft: { transport: { name: 'twilio-stream', calibrated_at: null } },
    });
  });

  it('applies to a target that names no transport, and is refused where it would change nothing', () => {
    const config = {
      targets: { open: { url: 'ws://a' }, fixed: { url: 'ws://a', transport: 'Twilio_Stream' } },
    };
    expect(plan({ config, agent: 'open', transport: 'pipecat' }).target.transport).toBe('pipecat');
    expect(plan({ config, agent: 'fixed', transport: 'pipecat' })).toMatch(/has "transport: twilio-stream"/);
    expect(plan({ config, agent: 'open', agentName: 'x' })).toMatch(/--agent-name is for/);
  });

  it('needs only the usual variables for LiveKit, and names one that is missing', () => {
    const env = { ...KEYS, LIVEKIT_URL: 'wss://project.example' };
    expect(plan({ env, transport: 'livekit', agentName: 'desk' })).toMatchObject({
      target: { url: env.LIVEKIT_URL, livekit: { apiSecret: 'hush', agentName: 'desk' } },
      draft: { agent_name: 'desk' },
    });
    expect(plan({ env: {}, transport: 'livekit', agent: 'ws://a' })).toMatch(/not set: LIVEKIT_API_KEY/);
    expect(plan({ config: { targets: { room: { transport: 'livekit' } } } })).toMatch(/variable LIVEKIT_URL/);
  });

  it("does not take another agent's socket for the LiveKit server", () => {
    const env = { ...KEYS, LIVEKIT_URL: 'wss://project.example' };
    expect(plan({ env, config: { targets: { pcm: { url: 'ws://a' } } }, transport: 'livekit' })).toMatch(
      /not at LIVEKIT_URL/,
    );
  });

  it('is asked for by a web URL', () => {
    expect(plan({ agent: 'http://a/voice' })).toMatch(/--transport twilio-stream/);
    expect(plan({ config: { targets: { a: { url: 'http://a/voice' } } } })).toMatch(
      /transport: twilio-stream/,
    );
  });
});

it("keeps the spelling of a Twilio target's parameters", () => {
  const config = 'targets: {a: {transport: twilio-stream, url: "ws://a", parameters: {Caller-Id: 007}}}';
  expect(plan({ config }).target.twilio.parameters).toEqual({ 'Caller-Id': '007' });
});

it('states a calibrated delay only for the server that it was measured on, and survives a damaged file', () => {
  const measured = {
    delay_s: 0.123,
    lowest_s: 0.1,
    highest_s: 0.2,
    calibrated_at: '2027-01-02T00:00:00.000Z',
  };
  const delayTo = (agent, stored) =>
    plan({ agent, transport: 'livekit', files: { '.callback/cache/calibration.json': stored } }).draft
      .transport;
  expect(delayTo('ws://a:1', { 'livekit a:1': measured })).toMatchObject({
    delay_s: 0.123,
    calibrated_at: measured.calibrated_at,
  });
  expect(delayTo('ws://b:1', { 'livekit a:1': measured }).calibrated_at).toBeNull();
  expect(delayTo('ws://a:1', '{"livekit').calibrated_at).toBeNull();
});

describe('a profile', () => {
  const config = {
    profile: 'typical',
    targets: { a: { url: 'ws://a' }, b: { url: 'ws://b', profile: 'relaxed' } },
  };
  const yieldLimitS = (options) => plan({ config, ...options }).draft.limits.time_to_yield_p95_s;

  it('comes from the flag, the scenario, the target or the config, in that order', () => {
    const scenario = { expect: { profile: 'strict' } };
    expect([
      yieldLimitS({ agent: 'a' }),
      yieldLimitS({ agent: 'b' }),
      yieldLimitS({ agent: 'b', scenario }),
      yieldLimitS({ agent: 'b', scenario, profile: 'typical' }),
    ]).toEqual([1.2, 2, 0.6, 1.2]);
  });

  it("never replaces a scenario's own limit, and is stated", () => {
    const scenario = { expect: { thresholds: { response_latency_p95_s: 1 } } };
    expect(plan({ agent: 'ws://a', scenario, profile: 'typical' })).toMatchObject({
      draft: {
        limits: { response_latency_p95_s: 1, time_to_yield_p95_s: 1.2, talk_over_grace_s: 1.2 },
        profiled_limits: ['time_to_yield_p95_s'],
      },
      notices: ['Limits come from the profile "typical": time_to_yield_p95_s 1.2.'],
    });
  });
});
