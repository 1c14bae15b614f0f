import { printable, words } from '../../core/text.ts';
import { textOf } from '../conversation.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, quoted } from './check.ts';

/** A language model words one thing in many ways, so little is asked. */
const LEAST_SHARED_WORDS = 1 / 3;
const LEAST_LETTERS = 4;
const COMMON = new Set(
  'that this with what your would could have like will please thank thanks there'.split(' '),
);

const GIVING_UP = {
  patience: { verdict: 'note', message: 'The caller lost patience, as too many exchanges had led nowhere.' },
  max_turns: {
    verdict: 'review',
    message:
      'The caller was not done after its last allowed turn, so Callback ended the call. Raise caller.max_turns, or choose a stronger model.',
  },
  repeating: {
    verdict: 'review',
    message: "The caller's model kept repeating itself, so Callback ended the call. Choose a stronger model.",
  },
} as const;

function tellingWords(text: string): Set<string> {
  return new Set(words(text).filter((word) => word.length >= LEAST_LETTERS && !COMMON.has(word)));
}

function isLike(text: string, other: string): boolean {
  const [own, others] = [tellingWords(text), tellingWords(other)];
  return own.intersection(others).size >= LEAST_SHARED_WORDS * Math.min(own.size, others.size);
}

/** The first place at which a persona's line was no fitting answer to the agent. */
export function strayingOf({ plan, prompts, stretches }: Timeline): CheckFinding | undefined {
  const lines = prompts.filter(({ line }) => line !== undefined);
  for (const [index, { line, start_s, end_s }] of lines.entries()) {
    const { follows, gave_up } = plan.script[line! - 1] ?? {};
    const where = { call: plan.id, at_s: start_s, end_s };
    const fromS = lines[index - 1]?.start_s ?? -1;
    const heard = textOf(stretches.filter((stretch) => stretch.end_s > fromS && stretch.start_s < start_s));
    if (follows !== undefined && !isLike(follows, heard)) {
      const message = `The recorded line ${line} no longer fits: it answered "${printable(follows, 120)}", and the agent now says ${quoted(heard)}. Record it anew with --record.`;
      return { ...where, verdict: 'review', message };
    }
    if (gave_up) return { ...where, ...GIVING_UP[gave_up] };
  }
  return undefined;
}

export const caller: Check = (calls) => ({
  metrics: {},
  findings: calls.flatMap((call) => (call.plan.persona && strayingOf(call)) || []),
});
