import { DISTURBANCES } from '../chaos/index.ts';
import type { PlannedEvent } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import type { Scenario } from './resolve-scenario.ts';

const OVER_A_REPLY = ['agent_turn', 'agent_reply', 'greeting'];

/** A barge-in's words are a part of the conversation, so they are typed after the reply that they would have cut. */
function hasWords({ type, params }: PlannedEvent): boolean {
  return type === 'barge_in'
    ? OVER_A_REPLY.includes(String(params.on))
    : DISTURBANCES[type]?.replace !== undefined;
}

/** What is left of a scenario with no audio, and a notice for each part that is not. */
export function inText(scenario: Scenario, target: Target): { scenario: Scenario; notices: string[] } {
  const chaos = scenario.chaos.filter(hasWords);
  const silent = new Set(scenario.chaos.filter((event) => !hasWords(event)).map(({ type }) => type));
  const script = scenario.script.map((line) => ({
    ...line,
    changed_by: line.changed_by?.filter(({ replaces }) => replaces),
  }));
  const notices = [...silent].map((type) => `Not applicable in text, so left out: ${type}.`);
  const { expect, expectations } = scenario;
  if (target.url !== '' || !expect.state) return { scenario: { ...scenario, chaos, script }, notices };
  const facts = expectations.facts.filter(({ state }) => state === undefined);
  return {
    scenario: {
      ...scenario,
      chaos,
      script,
      expect: { ...expect, state: undefined },
      expectations: { ...expectations, facts, state: undefined },
    },
    notices: [...notices, 'A prompt has no back end, so no end state was checked.'],
  };
}
