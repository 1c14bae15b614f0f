import { MARGINS } from '../core/margins.ts';
import type { Estimate, FoundBug, Hunt, Margin, Verdict } from '../core/results.ts';
import { plural } from '../core/text.ts';
import { describeRange } from './ranges.ts';

/** Such as "0.70 s (0.68 s to 0.73 s)". Beyond the values that can be tried, only one end is known. */
export function describeMargin({ name, value, range }: Estimate): string {
  const { format } = MARGINS[name];
  const between = describeRange(range, format);
  if (value === null) return between ?? 'not measured';
  return between ? `${format(value)} (${between})` : format(value);
}

/** What a margin is held to. */
export function describeBounds({ name, limit, baseline }: Margin): string {
  return [
    ...(limit === undefined ? [] : [`limit ${MARGINS[name].format(limit)}`]),
    ...(baseline ? [`baseline ${describeMargin(baseline)}`] : []),
  ].join(', ');
}

export function describeBug({ check, recipe, failed, trials, duplicates }: FoundBug): string {
  const again = duplicates > 0 ? ` The search met it ${plural(duplicates, 'more time')}.` : '';
  return `${recipe}: fails ${check} in ${failed} of ${plural(trials, 'call')}.${again}`;
}

/** Such as "Found 2 bugs: dead_air, false_yield". */
export function huntHeadline({ kind, bugs, margins, shots }: Hunt, verdict: Verdict): string {
  if (kind === 'margins') {
    const count = (wanted: Verdict): number => margins.filter((margin) => margin.verdict === wanted).length;
    const short = count('fail') > 0 ? `, of which ${count('fail')} fell short` : '';
    return `Measured ${plural(margins.length - count('not_run'), 'margin')}${short}`;
  }
  if (bugs.length > 0)
    return `Found ${plural(bugs.length, 'bug')}: ${[...new Set(bugs.map(({ check }) => check))].join(', ')}`;
  const tried = `${plural(shots.length, 'disturbance')}`;
  if (verdict === 'fail') return `The clean calls fail, and no other bug was found in ${tried}`;
  return verdict === 'not_run' ? `The hunt is not complete after ${tried}` : `Found no bug in ${tried}`;
}
