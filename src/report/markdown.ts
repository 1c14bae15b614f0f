import { MARGINS } from '../core/margins.ts';
import type { Finding, Load, Margin, Results, ScenarioResult, Verdict } from '../core/results.ts';
import { plural, printable } from '../core/text.ts';
import { describeBounds, describeMargin } from './hunt-wording.ts';
import { LEVEL_HEADINGS, levelCells } from './load-wording.ts';
import {
  bugLines,
  clipOf,
  describeChange,
  describeFinding,
  readings,
  replayOf,
  tally,
  VERDICT_LABELS,
  WORST_FIRST,
} from './wording.ts';

/** GitHub drops a summary of over 1 MiB. */
const MAX_ROWS = 200;
const MAX_FINDINGS = 100;
const SHOWN_PER_SCENARIO = 5;
const JUDGED_METRICS = ['criteria_met', 'goals_met', 'satisfaction'];
const SIGNS: Record<Verdict, string> = { pass: '✅', fail: '❌', review: '👂', not_run: '⚠️' };

/** Text that stays text: no markup, and none of the links, mentions and emoji that GitHub would make of it. */
function plain(text: string): string {
  return printable(text, 1000)
    .replace(/[\\`*_[\]<>|~&$!#]/g, '\\$&')
    .replace(/(@|:(?=\S)(?!\d)|www(?=\.)|\\#)/gi, '$1\u200b');
}

function capped<T>(items: readonly T[], most: number, show: (item: T) => string): string[] {
  const more = items.length > most ? [`- And ${items.length - most} more, which are in the report.`] : [];
  return [...items.slice(0, most).map(show), ...more];
}

function row(scenario: ScenarioResult, hasBaseline: boolean): string {
  const measured = readings(scenario)
    .filter(({ limit, metric }) => limit !== undefined || JUDGED_METRICS.includes(metric))
    .map(({ label, value, limit, range, over }) => {
      const details = [...(over ? [`limit ${limit}`] : []), ...(range ? [`95%: ${range}`] : [])].join('; ');
      return `${label} ${over ? `**${value}**` : value}${details && ` (${details})`}`;
    });
  const changes = hasBaseline ? [plain(scenario.changes?.map(describeChange).join(', ') ?? '')] : [];
  const cells = [
    `${SIGNS[scenario.verdict]} ${VERDICT_LABELS[scenario.verdict]}`,
    plain(scenario.id),
    measured.join(', '),
    ...changes,
  ];
  return `| ${cells.join(' | ')} |`;
}

function verdictTable(headings: readonly string[], rows: readonly [Verdict, ...string[]][]): string[] {
  const header = ['Verdict', ...headings];
  const body = rows.map(([verdict, ...cells]) => [`${SIGNS[verdict]} ${VERDICT_LABELS[verdict]}`, ...cells]);
  return [...[header, header.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`), ''];
}

function loadTable({ levels }: Load): string[] {
  return verdictTable(
    LEVEL_HEADINGS,
    levels.map((level) => [level.verdict, ...levelCells(level)]),
  );
}

function marginTable(margins: readonly Margin[]): string[] {
  return verdictTable(
    ['Margin', 'Measured (95% range)', 'Held to'],
    margins.map((one) => [one.verdict, MARGINS[one.name].label, describeMargin(one), describeBounds(one)]),
  );
}

function failureLines(results: Results, scenario: ScenarioResult): string[] {
  const failures = scenario.findings.filter(({ verdict }) => verdict === 'fail');
  const replay = replayOf(results, scenario, results.run_id.replace(/[^\w-]/g, ''));
  return [
    `### ${plain(scenario.id)}`,
    '',
    ...bugLines(results, scenario).map((line) => `- ${plain(line)}`),
    ...(scenario.reason ? [`- ${plain(scenario.reason)}`] : []),
    ...capped(failures, SHOWN_PER_SCENARIO, (finding) => `- ${plain(describeFinding(finding))}`),
    ...(replay ? [`- Replay: \`callback ${replay}\``] : []),
    '',
  ];
}

/** A run for a CI job's page, in GitHub's Markdown. */
export function markdownSummary(results: Results): string {
  const { verdict, baseline, notices, calls } = results;
  const scenarios = results.scenarios.toSorted(
    (a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict),
  );
  const unpassed = scenarios.filter((scenario) => ['fail', 'not_run'].includes(scenario.verdict));
  const reviews = scenarios.flatMap(({ findings }) =>
    findings.filter((finding) => finding.verdict === 'review'),
  );
  const review = (finding: Finding): string =>
    `- ${plain(results.calls[0]?.not_applicable ? finding.message : `${finding.message} (${clipOf(finding)})`)}`;
  const header = [
    'Verdict',
    'Scenario',
    'Measured',
    ...(baseline === undefined ? [] : [`Since ${plain(baseline)}`]),
  ];
  const lines = [
    `## ${SIGNS[verdict]} Callback: ${(results.load ?? results.hunt) ? plain(tally(results)) : tally(results)} (${plural(calls.length, 'call')})`,
    '',
    ...notices.flatMap((notice) => [`> ${plain(notice)}`, '']),
    ...(results.load ? loadTable(results.load) : []),
    ...(results.hunt?.margins.length ? marginTable(results.hunt.margins) : []),
    `| ${header.join(' | ')} |`,
    `|${' --- |'.repeat(header.length)}`,
    ...capped(scenarios, MAX_ROWS, (scenario) => row(scenario, baseline !== undefined)),
    '',
    ...unpassed.slice(0, MAX_FINDINGS).flatMap((scenario) => failureLines(results, scenario)),
    ...(reviews.length > 0 ? ['### To review', '', ...capped(reviews, MAX_FINDINGS, review), ''] : []),
  ];
  return lines.join('\n');
}
