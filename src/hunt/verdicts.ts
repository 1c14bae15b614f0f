import type { JudgedCall, JudgedScenario } from '../analysis/judge.ts';
import { MARGINS } from '../core/margins.ts';
import type { CallResult, Finding, FoundBug, Hunt, Margin, ScenarioResult } from '../core/results.ts';
import { round3 } from '../core/time.ts';
import { describeMargin } from '../report/hunt-wording.ts';
import type { Conclusion } from '../runner/ledger.ts';
import { type Bug, recipeOf, windowOf } from './bug.ts';
import type { Campaign } from './campaign.ts';
import { foundPath } from './found-file.ts';
import { type Hunter, SEARCH } from './hunter.ts';
import { marginScenario } from './margins.ts';
import { CLEAN } from './survey.ts';
import { failuresOf, isTelling } from './symptoms.ts';
import type { Turn } from './turn-map.ts';

type Outcome = Pick<ScenarioResult, 'verdict' | 'reason' | 'findings'>;

const NOTHING: Outcome = { verdict: 'pass', reason: undefined, findings: [] };
const MORE_BUDGET = '`callback hunt --resume` goes on with a higher --max-calls or --max-minutes.';

function whyUnsearched({ unconfirmed, lastBlank, searched, bugs }: Hunter): string | undefined {
  const failures = unconfirmed
    .filter((finding) => finding === unconfirmed.find(({ check }) => check === finding.check))
    .map(({ call, check }) => `${call} failed ${check}`);
  if (failures.length > 0)
    return `${failures.join(', ')}, and the budget ended before that could be repeated. ${MORE_BUDGET}`;
  if (lastBlank) return `The last calls showed nothing. ${lastBlank.result.reason}`;
  const hasTested = bugs.length > 0 || searched.some((tried) => isTelling(tried) && !tried.unfinished);
  return hasTested ? undefined : `No disturbed call was placed to its end. ${MORE_BUDGET}`;
}

function searchOutcome({ hunter, unfinished, survey, brief }: Campaign): Outcome {
  const findings = (hunter?.flukes ?? []).map(
    (finding): Finding => ({
      ...finding,
      verdict: 'review',
      message: `${finding.message} It did not do so again when that was repeated.`,
    }),
  );
  const failsClean = survey?.failing.has(brief.check ?? '')
    ? `The clean calls already fail ${brief.check}.`
    : undefined;
  const reason = unfinished ?? failsClean ?? whyUnsearched(hunter!);
  if (reason) return { verdict: 'not_run', reason, findings };
  return { ...NOTHING, verdict: findings.length > 0 ? 'review' : 'pass', findings };
}

function bugOutcome({ check, failures }: Bug): Outcome {
  const findings = failures.flatMap((call) => failuresOf(call).find((finding) => finding.check === check)!);
  return { ...NOTHING, verdict: 'fail', findings };
}

function marginOutcome(margin: Margin): Outcome {
  const { name, verdict, reason, tries } = margin;
  if (verdict === 'pass' || verdict === 'not_run') return { verdict, reason, findings: [] };
  const { call, at_s } = tries.findLast(({ held }) => held === false) ?? tries.at(-1)!;
  const message = `${MARGINS[name].label}: ${describeMargin(margin)}. ${reason}`;
  return { ...NOTHING, verdict, findings: [{ check: 'margin', verdict, call, at_s, end_s: at_s, message }] };
}

function outcomesOf(campaign: Campaign): Map<string, Outcome> {
  const { brief, margins, hunter, unfinished } = campaign;
  if (!brief.margins) {
    const bugs = hunter?.bugs.map((bug) => [bug.id, bugOutcome(bug)] as const) ?? [];
    return new Map([...bugs, [SEARCH, searchOutcome(campaign)]]);
  }
  const outcomes = new Map(margins.map((margin) => [marginScenario(margin.name), marginOutcome(margin)]));
  const reason = unfinished ?? (margins.length === 0 ? 'This scenario can measure no margin.' : undefined);
  return reason ? outcomes.set('margins', { verdict: 'not_run', reason, findings: [] }) : outcomes;
}

/** A hunt aims at edges, so some of a call's sounds are bound to miss. */
function asHunted({ result, unfinished }: JudgedCall): CallResult {
  if (result.verdict !== 'not_run' || unfinished) return result;
  const isUnsure = result.findings.some(({ verdict }) => verdict === 'review');
  return { ...result, verdict: isUnsure ? 'review' : 'pass', reason: undefined };
}

function describeBug(bug: Bug, turns: readonly Turn[]): FoundBug {
  const { id, check, trials, failures, duplicates } = bug;
  const rate = { trials: trials.length, failed: failures.length };
  return {
    id,
    check,
    file: foundPath(bug),
    recipe: recipeOf(bug, turns),
    ...rate,
    window: windowOf(bug),
    duplicates,
  };
}

function describeHunt({ brief, author, survey, hunter, margins }: Campaign): Hunt {
  const turns = survey?.turns ?? [];
  return {
    scenario: author.clean.id,
    kind: brief.margins ? 'margins' : 'search',
    max_calls: brief.maxCalls,
    max_minutes: brief.maxMinutes,
    bugs: hunter?.bugs.map((bug) => describeBug(bug, turns)) ?? [],
    margins,
    turns: turns.map(({ text = null, lengthS, speech }) => ({
      line: text,
      length_s: round3(lengthS),
      speech: speech.map(({ start_s, end_s }) => ({ start_s: round3(start_s), end_s: round3(end_s) })),
    })),
    shots: hunter?.shots() ?? [],
  };
}

/** Many of a hunt's calls are meant to fail, so its scenarios take their verdicts from what it made of them. */
export function conclusionOf(campaign: Campaign): Conclusion {
  return (judged: JudgedScenario[]) => {
    const outcomes = outcomesOf(campaign);
    const placed = judged.map(({ scenario }) => scenario);
    // Margins are about the agent's limits, whatever else it gets wrong.
    const isOwn = ({ id, verdict }: ScenarioResult): boolean =>
      id === CLEAN && !(campaign.brief.margins && campaign.survey && verdict !== 'pass');
    const unplaced = [...outcomes.keys()].filter((id) => !placed.some((scenario) => scenario.id === id));
    const scenarios = [
      ...placed.map((scenario) =>
        isOwn(scenario)
          ? scenario
          : { ...scenario, metrics: {}, ranges: undefined, ...(outcomes.get(scenario.id) ?? NOTHING) },
      ),
      ...unplaced.map((id) => ({ id, metrics: {}, limits: {}, ...outcomes.get(id)! })),
    ];
    return {
      scenarios,
      calls: judged.flatMap(({ trials }) => trials.map(asHunted)),
      hunt: describeHunt(campaign),
    };
  };
}
