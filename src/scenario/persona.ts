import { createHash } from 'node:crypto';
import { reshaped, withOtherWords } from '../chaos/index.ts';
import type { Persona, PersonaLine } from '../core/persona.ts';
import type { PlannedEvent, ScriptLine } from '../core/plan.ts';
import type { Scenario } from './resolve-scenario.ts';
import { inStyle } from './styles.ts';

/** A persona's lines as its chaos has them spoken. The model has seen to every style but the pauses of a hesitant one. */
export function performed(
  lines: readonly PersonaLine[],
  { chaos, persona, language }: Scenario,
): ScriptLine[] {
  const hesitates = persona?.style === 'hesitant' && language === 'en';
  const styled = inStyle(withOtherWords(lines, chaos), hesitates ? 'hesitant' : undefined);
  // A disturbance that does not fit a line is reported after the call, as one that did not land.
  return reshaped(styled, chaos, () => {}).map((line, index) => ({
    ...line,
    follows: lines[index]!.follows,
  }));
}

/** The persona with what it has changed its mind about before a line. */
export function personaAt(line: number, persona: Persona, chaos: readonly PlannedEvent[]): Persona {
  const changes = chaos.filter(
    ({ type, params }) => type === 'change_mind' && Number(params.turn ?? params.every) < line,
  );
  return {
    ...persona,
    knows: Object.assign({}, persona.knows, ...changes.map(({ params }) => params.updates)),
  };
}

/** Changes with all that recorded lines depend on. Noise and timing are not among that. */
export function fingerprintOf({ persona, language, chaos, caller }: Scenario): string {
  const spoken = chaos.filter(({ type }) =>
    ['barge_in', 'change_mind', 'ask_for_human', 'repeat_request'].includes(type),
  );
  const words = spoken.map(({ type, params }) => [
    type,
    params.turn,
    params.every,
    params.say,
    params.updates,
  ]);
  const { who, goal, knows, patience, style, max_turns } = persona!;
  const essence = [who, goal, knows, patience, style, max_turns, language, caller.speaks_first, words];
  return createHash('sha256').update(JSON.stringify(essence)).digest('hex').slice(0, 16);
}
