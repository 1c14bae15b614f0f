import { describeCriterion, type ScoredCriterion, scoredCriteria } from '../../core/opinion.ts';
import type { Metrics } from '../../core/results.ts';
import { printable } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Timeline } from '../timeline.ts';
import type { Check, CheckFinding } from './check.ts';

const LEAST_CONFIDENCE = 0.5;
const NEVER_ASKED = 'The run ended before the judge was asked.';
const WITHHELD = 'The agent seems to have spoken to the judge, who was not shown those words.';

function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : round3(values.reduce((sum, value) => sum + value) / values.length);
}

function scoresIn({ plan, opinion }: Timeline): ScoredCriterion[] {
  return scoredCriteria(plan.expect.criteria, opinion);
}

/** A model's word alone fails no call: it must be sure, and what it holds against the agent must be in the call. */
function verdictOn({ gates, confidence, kind, quote }: ScoredCriterion): CheckFinding['verdict'] {
  if (!gates) return 'note';
  return confidence < LEAST_CONFIDENCE || (kind === 'should_not' && quote === undefined) ? 'review' : 'fail';
}

function unmet(call: Timeline, isGoalExcused: boolean): CheckFinding[] {
  return scoresIn(call)
    .filter(({ met }) => !met)
    .map((scored) => {
      const { kind, score, threshold, confidence, reason, quote, start_s, end_s, gates } = scored;
      const sentences = [
        `${printable(describeCriterion(scored), 200).replace(/\.$/, '')}.`,
        `The judge gave ${score} (limit ${threshold}, confidence ${confidence}${gates ? '' : ', advice only'}): ${reason}`,
        quote === undefined ? '' : `It quotes: "${printable(quote, 200)}"`,
      ];
      const verdict = kind === 'goal' && isGoalExcused ? 'note' : verdictOn(scored);
      return { call: call.plan.id, verdict, at_s: start_s, end_s, message: sentences.join(' ').trim() };
    });
}

/** Passing over criteria in silence would make them look checked. */
function unjudged({ plan, opinion, durationS }: Timeline): CheckFinding[] {
  const count = plan.expect.criteria.filter(({ kind }) => kind.startsWith('should')).length;
  if (!opinion?.skipped || count === 0) return [];
  const message = `${count === 1 ? 'A criterion was' : `${count} criteria were`} not judged. ${opinion.skipped}`;
  return [{ call: plan.id, verdict: 'review', at_s: 0, end_s: durationS, message }];
}

function whyUnchecked({ plan, opinion }: Timeline): string | undefined {
  if (!opinion) return NEVER_ASKED;
  return opinion.problem ?? (plan.expect.criteria.some(({ gates }) => gates) ? opinion.skipped : undefined);
}

export const judge: Check = (calls, limits) => {
  const asking = calls.filter(({ plan }) => plan.expect.criteria.length > 0);
  if (asking.length === 0) return { metrics: {} as Metrics, findings: [] };
  const scores = asking.flatMap(scoresIn);
  const ofKind = (wanted: string): ScoredCriterion[] => scores.filter(({ kind }) => kind.startsWith(wanted));
  const goalsMet = mean(ofKind('goal').map(({ met }) => Number(met)));
  const withheld = asking.flatMap(({ plan, opinion }) =>
    (opinion?.withheld ?? []).map(
      ({ start_s, end_s }): CheckFinding => ({
        call: plan.id,
        verdict: 'review',
        at_s: start_s,
        end_s,
        message: WITHHELD,
      }),
    ),
  );
  return {
    metrics: {
      criteria_met: mean(ofKind('should').map(({ met }) => Number(met))),
      goals_met: goalsMet,
      satisfaction: mean(ofKind('satisfaction').map(({ score }) => score)),
    },
    findings: [
      ...asking.flatMap((call) => unmet(call, (goalsMet ?? 0) >= limits.task_success_rate)),
      ...withheld,
      ...asking.flatMap(unjudged).slice(0, 1),
    ],
    unchecked: asking.map(whyUnchecked).find(Boolean),
  };
};
