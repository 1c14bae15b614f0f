import { MARGINS, type MarginName, type MarginScale } from '../core/margins.ts';
import type { Estimate, Margin } from '../core/results.ts';
import { plural } from '../core/text.ts';
import { Bisection } from './bisection.ts';
import type { Lab } from './lab.ts';
import type { Trial } from './margin-trials.ts';
import { startOf } from './symptoms.ts';

export const CALLS_PER_MARGIN = 10;
/** So many alike at one end of the scale show that the margin lies beyond it. */
const CALLS_AT_AN_END = 3;
const LEAST_TELLING_CALLS = 4;

export function marginScenario(name: MarginName): string {
  return `margin-${name}`;
}

function valueAt({ mild, harsh, decimals }: MarginScale, share: number): number {
  return Number((mild + Math.min(1, Math.max(0, share)) * (harsh - mild)).toFixed(decimals));
}

function estimateOf(name: MarginName, bisection: Bisection): Estimate {
  const scale = MARGINS[name];
  const [least, middle, most] = [0.025, 0.5, 0.975].map((share) => bisection.quantile(share)) as [
    number,
    number,
    number,
  ];
  const ends = [least <= 0 ? null : valueAt(scale, least), most >= 1 ? null : valueAt(scale, most)] as const;
  const [low, high] = scale.harsh > scale.mild ? ends : [ends[1], ends[0]];
  return { name, value: middle > 0 && middle < 1 ? valueAt(scale, middle) : null, range: { low, high } };
}

export function unmeasured(name: MarginName, reason: string): Margin {
  return { name, value: null, range: { low: null, high: null }, verdict: 'not_run', reason, tries: [] };
}

export async function measureMargin(name: MarginName, trial: Trial, lab: Lab): Promise<Margin> {
  const scale = MARGINS[name];
  const bisection = new Bisection();
  const tries: Margin['tries'] = [];
  const countAt = (end: number, held: boolean): number =>
    tries.filter((one) => one.value === end && one.held === held).length;
  while (tries.length < CALLS_PER_MARGIN) {
    const value = valueAt(scale, bisection.next);
    const tried = await lab.try(marginScenario(name), trial.caseAt(value));
    if (!tried) break;
    const { timeline, test, result } = tried;
    const held = timeline && trial.held({ ...tried, timeline });
    tries.push({
      call: result.id,
      value,
      at_s: startOf(tried, test.disturbances[0]!) ?? 0,
      held: held ?? null,
    });
    if (held !== undefined) bisection.tell((value - scale.mild) / (scale.harsh - scale.mild), held);
    if (Math.max(countAt(scale.harsh, true), countAt(scale.mild, false)) >= CALLS_AT_AN_END) break;
  }
  const tellingCount = tries.filter(({ held }) => held !== null).length;
  if (tellingCount >= LEAST_TELLING_CALLS) return { ...estimateOf(name, bisection), verdict: 'pass', tries };
  const remedy = tries.length < CALLS_PER_MARGIN ? 'Raise the budget.' : 'Their reasons are in the report.';
  const reason = `Only ${tellingCount} of ${plural(tries.length, 'call')} showed whether the agent coped. ${remedy}`;
  return { ...unmeasured(name, reason), tries };
}

/** As numbers that grow with what the agent withstands. An open end is infinite. */
function hardiness({ name, value, range }: Estimate): { least: number; likely: number; most: number } {
  const sign = Math.sign(MARGINS[name].harsh - MARGINS[name].mild);
  const ends = [range.low ?? Number.NEGATIVE_INFINITY, range.high ?? Number.POSITIVE_INFINITY].map(
    (end) => sign * end,
  );
  const likely = value ?? (range.low ?? range.high)!;
  return { least: Math.min(...ends), likely: sign * likely, most: Math.max(...ends) };
}

/** A margin fails only if all of its range falls short. */
export function judgeMargin(
  measured: Margin,
  limit: number | undefined,
  baseline: Estimate | undefined,
): Margin {
  const margin = { ...measured, limit, baseline };
  if (measured.verdict === 'not_run') return margin;
  const { format, minEffect, harsh, mild } = MARGINS[margin.name];
  const now = hardiness(margin);
  const wanted = limit === undefined ? Number.NEGATIVE_INFINITY : Math.sign(harsh - mild) * limit;
  const before = baseline && hardiness(baseline);
  const hasShrunk = before !== undefined && before.likely - now.likely >= minEffect;
  if (now.most < wanted)
    return { ...margin, verdict: 'fail', reason: `It must withstand ${format(limit!)}.` };
  if (hasShrunk && now.most < before.least)
    return { ...margin, verdict: 'fail', reason: 'It has shrunk since the baseline.' };
  // An agent that coped with the hardest that can be tried meets any limit.
  if (now.least < wanted && !(margin.value === null && now.most === Number.POSITIVE_INFINITY))
    return { ...margin, verdict: 'review', reason: `Its limit of ${format(limit!)} lies within its range.` };
  return hasShrunk
    ? { ...margin, verdict: 'review', reason: 'It may have shrunk since the baseline.' }
    : margin;
}
