import { MIN_PAUSE_S } from '../analysis/find-speech.ts';
import { type Carriage, callId, type Plan } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import type { ChosenLimits } from './choose-limits.ts';
import type { Config } from './config-schema.ts';
import { criteriaOf } from './criteria.ts';
import type { Scenario } from './resolve-scenario.ts';

/** A plan whose sounds are not rendered yet. */
export type Draft = Omit<Plan, 'clips'>;

export interface CallSettings {
  seed: number;
  trials?: number;
  target: Target;
  carriage: Carriage;
  chosen: ChosenLimits;
  config: Config;
  /** A hunt or a load test asks no judge. */
  isUnjudged?: boolean;
}

/** What a plan keeps of its target: enough to call it again, and no secret. */
export function howCalled(
  target: Target,
  carriage: Carriage,
): Pick<Plan, 'agent' | 'transport' | 'agent_name' | 'sample_rate'> {
  return {
    agent: target.label,
    transport: carriage,
    agent_name: target.livekit?.agentName,
    sample_rate: target.sampleRateHz,
  };
}

/** What the project says about listening to any call. */
export function howHeard(config: Config): Pick<Plan, 'recognizer' | 'same_turn_pause_s'> {
  return {
    recognizer: config.providers.stt?.name.trim().toLowerCase() === 'whisper' ? 'whisper' : undefined,
    same_turn_pause_s: Math.max(config.same_turn_pause_s, MIN_PAUSE_S),
  };
}

export function planCalls(
  scenario: Scenario,
  { seed, trials, target, carriage, chosen, config, isUnjudged }: CallSettings,
): Draft[] {
  const { persona, expect, caller } = scenario;
  const isJudged = persona !== undefined || config.providers.judge !== undefined;
  const criteria = isUnjudged ? [] : criteriaOf({ expect, goal: caller.goal, isJudged }, config.criteria);
  return Array.from({ length: trials ?? scenario.trials }, (_, index) => ({
    format: 1,
    id: callId(scenario.id, index + 1),
    scenario: scenario.id,
    trial: index + 1,
    seed,
    ...howCalled(target, carriage),
    language: scenario.language,
    ...howHeard(config),
    max_duration_s: scenario.max_duration_s,
    turn_wait_s: Math.max(scenario.caller.turn_wait_s, config.same_turn_pause_s),
    speaks_first: scenario.caller.speaks_first,
    persona,
    script: scenario.script,
    branches: scenario.branches,
    probe: scenario.probe,
    chaos: scenario.chaos,
    expect: { ...scenario.expectations, criteria },
    limits: chosen.limits,
    profiled_limits: chosen.profiled,
  }));
}
