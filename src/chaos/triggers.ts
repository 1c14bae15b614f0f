import { z } from 'zod';
import { choice, number } from '../core/fields.ts';
import { FRAME_S } from '../core/time.ts';
import type { AgentTurn } from '../core/turns.ts';

export const idField = z.string().trim().min(1).max(120).optional().describe('A name for it in the results.');

const turnFields = {
  id: idField,
  turn: number(z.int().min(1)).optional().describe('The one turn to act on, from 1.'),
  every: number(z.int().min(1)).optional().describe('Act on every nth turn instead.'),
};

interface TurnTrigger {
  turn?: number;
  every?: number;
}

/** Runs even when other fields are wrong, so that all problems show at once. */
const alwaysChecked = {
  when: ({ value }: { value: unknown }): boolean => typeof value === 'object' && value !== null,
};

export function exactlyOneOf(first: string, second: string) {
  const isSet = (value: unknown, key: string): boolean =>
    (value as Record<string, unknown>)[key] !== undefined;
  return z.refine((value) => isSet(value, first) !== isSet(value, second), {
    error: `needs either "${first}" or "${second}", and not both.`,
    ...alwaysChecked,
  });
}

export const needsTurn = exactlyOneOf('turn', 'every');

export function agentTurnFields(afterS: number) {
  return {
    on: choice(['agent_turn', 'agent_reply'])
      .default('agent_turn')
      .describe(
        '`agent_turn` counts all that the agent says, greeting first; `agent_reply` only its answers to script lines.',
      ),
    ...turnFields,
    after_s: number(z.number().min(0).max(60))
      .default(afterS)
      .describe("Offset from the turn's first sound."),
  };
}

export const callerTurnFields = {
  on: choice(['caller_turn']).default('caller_turn').describe('Counts the lines of the script.'),
  ...turnFields,
};

export function matchesTurn({ turn, every }: TurnTrigger, count: number | undefined): boolean {
  if (count === undefined) return false;
  return every === undefined ? count === turn : count % every === 0;
}

/** Gives the moment to act, once in each matching turn, in the frame where it falls due. */
export function agentTurnGate(trigger: TurnTrigger & { on: string; after_s: number }) {
  let lastFired = 0;
  return (turn: AgentTurn, nowS: number): number | undefined => {
    const dueS = turn.startS + trigger.after_s;
    const count = trigger.on === 'agent_reply' ? turn.replyNumber : turn.number;
    if (turn.number === lastFired || dueS >= nowS + FRAME_S || !matchesTurn(trigger, count)) return undefined;
    lastFired = turn.number;
    return Math.max(nowS, dueS);
  };
}

export const windowFields = {
  id: idField,
  from_s: number(z.number().min(0)).default(0).describe('When it begins.'),
  to_s: number(z.number().positive()).optional().describe('When it ends. By default, with the call.'),
};

interface Window {
  from_s: number;
  to_s?: number;
}

export const orderedWindow = z.refine<Window>(({ from_s, to_s }) => to_s === undefined || to_s > from_s, {
  error: 'must be later than from_s.',
  path: ['to_s'],
});

export function inWindow({ from_s, to_s }: Window, frameNumber: number): boolean {
  const atS = frameNumber * FRAME_S;
  return atS >= from_s && (to_s === undefined || atS < to_s);
}

export function windowInCall({ from_s, to_s }: Window, durationS: number): { t_s: number; end_s: number } {
  return { t_s: Math.min(from_s, durationS), end_s: Math.min(to_s ?? durationS, durationS) };
}
