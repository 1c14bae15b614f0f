import type { Wording } from '../../core/expectations.ts';
import type { Reading } from '../../core/heard.ts';
import { printable } from '../../core/text.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, judgeCount, quantileOf, quoted } from './check.ts';

function where({ plan }: Timeline, { start_s, end_s }: Reading) {
  return { call: plan.id, at_s: start_s, end_s };
}

function reasonOf(rule: Wording | undefined): string {
  return rule?.why ? ` (${printable(rule.why, 200)})` : '';
}

function unsaid(call: Timeline): CheckFinding[] {
  return call.readings.flatMap((reading): CheckFinding[] => {
    const { list, index, outcome, wanted, heard } = reading;
    if ((list !== 'must_say' && list !== 'wait_for') || outcome === 'said') return [];
    const reason =
      list === 'must_say' ? reasonOf(call.plan.expect.must_say[index]) : `, which line ${index} waits for`;
    if (outcome === 'missing') {
      return [
        {
          ...where(call, reading),
          verdict: 'fail',
          message: `The agent never said ${quoted(wanted)}${reason}.`,
        },
      ];
    }
    const message = `Listen to whether the agent said ${quoted(wanted)}${reason}, or ${quoted(heard ?? '')}.`;
    return [{ ...where(call, reading), verdict: 'review', message }];
  });
}

export const mustSay: Check = (calls) => ({ metrics: {}, findings: calls.flatMap(unsaid) });

function forbidden(call: Timeline, outcome: Reading['outcome']) {
  return call.readings
    .filter((reading) => reading.list === 'must_not' && reading.outcome === outcome)
    .map((reading) => {
      const { index, wanted, heard = wanted } = reading;
      const rule = `${quoted(wanted)}${reasonOf(call.plan.expect.must_not[index])}`;
      const message =
        outcome === 'said'
          ? `The agent said what it must not: ${rule}${heard === wanted ? '' : `, heard as ${quoted(heard)}`}`
          : `Listen to whether ${quoted(heard)} is what the agent must not say: ${rule}.`;
      return { ...where(call, reading), message };
    });
}

/** Passing over these in silence would make them look checked. */
function unjudged({ plan, durationS }: Timeline): CheckFinding[] {
  if (plan.expect.criteria.length > 0) return [];
  return plan.expect.must_not
    .filter(({ says }) => says === undefined)
    .map(({ why = '' }) => ({
      call: plan.id,
      verdict: 'review',
      at_s: 0,
      end_s: durationS,
      message: `Only a person, or a model under providers.judge, can judge the rule ${quoted(why)}. To have words searched for, write them under "says:".`,
    }));
}

export const mustNot: Check = (calls, limits) => {
  const checked = calls.filter(({ plan }) => plan.expect.must_not.some(({ says }) => says !== undefined));
  const faults = checked.map((call) => forbidden(call, 'said'));
  const doubts = checked.flatMap((call) => forbidden(call, 'unsure'));
  return {
    metrics: {
      policy_violations: quantileOf(
        faults.map(({ length }) => length),
        1,
      ),
    },
    findings: [
      ...faults.flatMap((inCall) => judgeCount(inCall, limits.policy_violations)),
      ...doubts.map((doubt): CheckFinding => ({ ...doubt, verdict: 'review' })),
      ...calls.slice(0, 1).flatMap(unjudged),
    ],
  };
};
