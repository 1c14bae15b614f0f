import type { Fact } from '../../core/expectations.ts';
import type { Reading } from '../../core/heard.ts';
import { printable } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { writtenValueOf } from '../words/read-words.ts';
import { type Check, type CheckFinding, quoted } from './check.ts';

const CAUSES = {
  saved: 'What it says and what it saves come from different copies of the request.',
  cut: 'Its history holds the whole reply, not the part that was played, so it takes the fact as said.',
};

const VERDICTS: Record<string, CheckFinding['verdict']> = { corrected: 'note', unsure: 'review' };

type Worded = Pick<CheckFinding, 'message' | 'usual_cause'>;

function nameOf({ kind, label, of }: Fact): string {
  return `the ${printable(label ?? (of ? `number of ${of}` : kind), 60)}`;
}

function wordingOf(call: Timeline, fact: Fact, { outcome, wanted, heard }: Reading): Worded {
  const [name, said] = [nameOf(fact), quoted(heard ?? '')];
  const source = fact.state
    ? `${quoted(wanted)}, which it saved in ${printable(fact.state, 60)}`
    : quoted(wanted);
  const wasInterrupted = landedOnly(call.bargeIns).some((reaction) => reaction.outcome === 'yielded');
  const wordings: Record<Reading['outcome'], Worded> = {
    said: { message: '' },
    corrected: {
      message: `The agent seemed to give ${name} as ${said} at first, then corrected it to ${source}.`,
    },
    wrong: {
      message: `The agent gave ${name} as ${said}, not ${source}.`,
      usual_cause: fact.state && CAUSES.saved,
    },
    cut_off: {
      message: `The agent was cut off while giving ${name}, after ${said}, and never repeated it. It is ${source}.`,
      usual_cause: CAUSES.cut,
    },
    missing: {
      message: `The agent never gave ${name}, ${source}.`,
      usual_cause: wasInterrupted ? `It was in a reply that the caller cut off. ${CAUSES.cut}` : undefined,
    },
    unsure: {
      message: `Listen to whether the agent gave ${name} as ${source}${heard ? `, or as ${said}` : ''}.`,
    },
  };
  return wordings[outcome];
}

/** None if the fact was simply right. */
function findingsOf(call: Timeline, fact: Fact, index: number): CheckFinding[] {
  const reading = call.readings.find(({ list, index: at }) => list === 'facts' && at === index);
  const id = { call: call.plan.id };
  if (reading) {
    const verdict = VERDICTS[reading.outcome] ?? 'fail';
    const finding = {
      ...id,
      verdict,
      at_s: reading.start_s,
      end_s: reading.end_s,
      ...wordingOf(call, fact, reading),
    };
    return reading.outcome === 'said' ? [] : [finding];
  }
  // With no end state at all, the state check says why.
  if (call.state?.value === undefined) return [];
  const [atEnd, saved] = [{ ...id, at_s: call.durationS, end_s: call.durationS }, writtenValueOf(fact, call)];
  const field = printable(fact.state!, 60);
  if (saved === undefined)
    return [
      {
        ...atEnd,
        verdict: 'fail',
        message: `The agent saved nothing in ${field}, which should hold ${nameOf(fact)}.`,
      },
    ];
  const message = `The end state has ${quoted(saved)} in ${field}, which cannot be read as a ${fact.kind}.`;
  return [{ ...atEnd, verdict: 'review', message }];
}

export const fact: Check = (calls, limits) => {
  const perFact = calls.flatMap((call) =>
    call.plan.expect.facts.map((one, index) => findingsOf(call, one, index)[0]),
  );
  const decided = perFact.filter((finding) => finding?.verdict !== 'review');
  const wrongCount = decided.filter((finding) => finding?.verdict === 'fail').length;
  // A doubt never counts against the agent.
  const breached = 1 - wrongCount / perFact.length < limits.entity_fidelity;
  return {
    metrics: { entity_fidelity: decided.length > 0 ? round3(1 - wrongCount / decided.length) : null },
    findings: perFact.flatMap((finding) => {
      if (!finding) return [];
      return finding.verdict === 'fail' && !breached ? { ...finding, verdict: 'note' } : finding;
    }),
  };
};
