import { mean } from 'jstat';
import type { Values, Yardstick } from '../core/baseline.ts';
import { MEASURES } from '../core/measures.ts';
import {
  type CallResult,
  type Change,
  type Finding,
  type ScenarioResult,
  worstVerdict,
} from '../core/results.ts';
import { percent, plural, printable } from '../core/text.ts';
import { round3 } from '../core/time.ts';
import {
  chanceOf,
  commonDifference,
  type Difference,
  differenceOf,
  reachAt95,
} from './statistics/difference.ts';
import { valuesOf } from './statistics/measures.ts';

/** The most that an unchanged agent may risk failing a whole run, before `min_effect` lowers it further. */
const FALSE_ALARM = 0.02;
/** A change that is this likely by chance, yet large enough to matter, is worth a look. */
const WORTH_A_LOOK = 0.05;
/** 22.05 kHz played as 24 is 9%. */
const PITCH_SHIFT = 0.07;

interface Comparison {
  measure: string;
  before: number[];
  /** Each call's mean. */
  after: { call: CallResult; value: number }[];
  /** Positive is worse. */
  difference: Difference;
  matters: boolean;
}

function meansOf(calls: readonly Values[], measure: string): number[] {
  return calls.flatMap((values) => (values[measure] ? mean(values[measure]) : []));
}

function comparisonsOf(scenario: string, calls: readonly CallResult[], yardstick: Yardstick): Comparison[] {
  const saved = yardstick.scenarios.find(({ id }) => id === scenario)?.calls ?? [];
  const measured = calls.map((call) => ({ call, values: valuesOf(call) }));
  return Object.entries(MEASURES).flatMap(([measure, { minEffect, settings, higherIsBetter, isCoarse }]) => {
    const before = meansOf(saved, measure);
    const after = measured.flatMap(({ call, values }) =>
      meansOf([values], measure).map((value) => ({ call, value })),
    );
    const current = after.map(({ value }) => value);
    if (before.length === 0 || after.length === 0 || new Set([...before, ...current]).size === 1) return [];
    const difference = higherIsBetter
      ? differenceOf(current, before, isCoarse)
      : differenceOf(before, current, isCoarse);
    const least =
      settings.map((name) => yardstick.min_effect[name]).find((value) => value !== undefined) ?? minEffect;
    return { measure, before, after, difference, matters: difference.size > 0 && difference.size >= least };
  });
}

/** Scenarios of one call each have no spread of their own, but a change that they share is still evidence. */
function chanceIn(comparison: Comparison, all: readonly Comparison[]): number | undefined {
  if (comparison.difference.error) return chanceOf(comparison.difference);
  const peers = all.filter(({ measure, difference }) => measure === comparison.measure && !difference.error);
  const shared = chanceOf(commonDifference(peers.map(({ difference }) => difference.size)));
  return shared < WORTH_A_LOOK && !MEASURES[comparison.measure]!.isCoarse ? shared : undefined;
}

function changeOf(comparison: Comparison, all: readonly Comparison[], testCount: number): Change {
  const { measure, before, after, difference, matters } = comparison;
  const [baseline, current] = [mean(before), mean(after.map(({ value }) => value))];
  const [chance, reach] = [matters ? chanceIn(comparison, all) : 1, reachAt95(difference)];
  const end = (side: number): number | null =>
    reach === undefined ? null : round3(current - baseline + side * reach);
  const doubtful = chance === undefined || chance < WORTH_A_LOOK ? 'review' : 'pass';
  return {
    measure,
    baseline: round3(baseline),
    current: round3(current),
    range: { low: end(-1), high: end(1) },
    verdict: chance !== undefined && chance < FALSE_ALARM / testCount ? 'fail' : doubtful,
  };
}

/** It is pinned on the worst call, at its slowest reply if that is what has changed. */
function findingOf({ measure, before, after }: Comparison, change: Change, name: string): Finding {
  const { label, format, higherIsBetter } = MEASURES[measure]!;
  const { call } = after.toSorted((a, b) => a.value - b.value).at(higherIsBetter ? 0 : -1)!;
  const slowest =
    measure === 'response_latency_s'
      ? call.replies.toSorted((a, b) => b.latency_s - a.latency_s)[0]
      : undefined;
  const { low, high } = change.range;
  const range =
    low === null || high === null ? '' : `, 95% range of the change ${format(low)} to ${format(high)}`;
  const moved = `Mean ${label} went from ${format(change.baseline)} in the baseline "${name}" to ${format(change.current)} (${plural(before.length, 'call')} against ${after.length}${range}).`;
  return {
    check: 'regression',
    verdict: change.verdict === 'fail' ? 'fail' : 'review',
    call: call.id,
    at_s: slowest?.at_s ?? 0,
    end_s: slowest ? round3(slowest.at_s + slowest.latency_s) : call.duration_s,
    message: change.verdict === 'fail' ? moved : `${moved} It takes more trials to tell that from chance.`,
  };
}

/** A slightly wrong sample rate shows only against the voice as it was. A new voice does the same, so it never fails. */
function voiceShift(
  scenario: string,
  calls: readonly CallResult[],
  { scenarios, name }: Yardstick,
): Finding[] {
  const before = meansOf(scenarios.find(({ id }) => id === scenario)?.calls ?? [], 'voice_pitch_hz');
  const after = meansOf(calls.map(valuesOf), 'voice_pitch_hz');
  if (before.length === 0 || after.length === 0) return [];
  const shift = mean(after) / mean(before) - 1;
  // Pitch also moves with what is said.
  const chance = chanceOf(shift > 0 ? differenceOf(before, after) : differenceOf(after, before));
  if (Math.abs(shift) < PITCH_SHIFT || chance > FALSE_ALARM) return [];
  const message = `The agent's voice is ${percent(Math.abs(shift))} ${shift > 0 ? 'higher' : 'deeper'} than in the baseline "${printable(name)}".`;
  const usual_cause = 'Another voice, or a sample rate that is slightly off, such as 22.05 kHz played as 24.';
  const { id, duration_s } = calls.find((call) => call.metrics.voice_pitch_hz)!;
  return [
    { check: 'regression', verdict: 'review', call: id, at_s: 0, end_s: duration_s, message, usual_cause },
  ];
}

/** Adds to each scenario how it differs from the baseline. A change for the worse must be both large and sure. */
export function withRegressions(
  judged: readonly { scenario: ScenarioResult; calls: CallResult[] }[],
  yardstick: Yardstick,
): ScenarioResult[] {
  const byScenario = judged.map(({ scenario, calls }) => comparisonsOf(scenario.id, calls, yardstick));
  const all = byScenario.flat();
  // All that share one test across scenarios count as that one.
  const testCount = new Set(all.map((one) => (one.difference.error ? one : one.measure))).size;
  return judged.map(({ scenario, calls }, index) => {
    const comparisons = byScenario[index]!;
    const changes = comparisons.map((comparison) => changeOf(comparison, all, testCount));
    const findings = [
      ...changes.flatMap((change, i) =>
        change.verdict === 'pass' ? [] : findingOf(comparisons[i]!, change, yardstick.name),
      ),
      ...voiceShift(scenario.id, calls, yardstick),
    ];
    const verdict = worstVerdict([
      scenario.verdict,
      ...findings.map((finding) => (finding.verdict === 'fail' ? 'fail' : 'review')),
    ]);
    const reason = verdict === 'not_run' ? scenario.reason : undefined;
    return { ...scenario, verdict, reason, changes, findings: [...scenario.findings, ...findings] };
  });
}
