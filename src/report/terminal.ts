import type picocolors from 'picocolors';
import { MARGINS } from '../core/margins.ts';
import type {
  CallResult,
  Finding,
  Level,
  Load,
  Margin,
  Results,
  ScenarioResult,
  Verdict,
} from '../core/results.ts';
import { formatSeconds, plural, printable } from '../core/text.ts';
import { describeBounds, describeMargin } from './hunt-wording.ts';
import { LEVEL_HEADINGS, levelCells } from './load-wording.ts';
import {
  bugLines,
  causeLine,
  clipOf,
  describeChange,
  readings,
  replayOf,
  tally,
  VERDICT_LABELS,
} from './wording.ts';

type Colors = ReturnType<typeof picocolors.createColors>;

/** More of one kind says nothing new. The report has them all. */
const SHOWN_PER_CHECK = 2;
const SHOWN_CRITERIA = 6;
const BADGE_WIDTH = 7;

export interface SummaryContext {
  colors: Colors;
  /** How the user calls Callback, and how they would name this run to it. */
  command: string;
  run: string;
  /** The run's folder, as it is shown. */
  folder: string;
  /** Flags that a replay needs to find the same project. */
  replayFlags: string;
}

export function badge(verdict: Verdict, colors: Colors): string {
  const paint = { pass: colors.green, fail: colors.red, review: colors.yellow, not_run: colors.yellow }[
    verdict
  ];
  return colors.bold(paint(VERDICT_LABELS[verdict].padEnd(BADGE_WIDTH)));
}

/** One line for a call that has just finished. */
export function callLine({ id, verdict, duration_s, findings }: CallResult, colors: Colors): string {
  const failed = new Set(findings.filter((finding) => finding.verdict === 'fail').map(({ check }) => check));
  return `${badge(verdict, colors)} ${id} ${colors.dim(`${duration_s.toFixed(1)} s`)} ${[...failed].join(', ')}`.trimEnd();
}

export function levelLine({ verdict, concurrency, latency_p95_s, reason }: Level, colors: Colors): string {
  const latency = latency_p95_s === null ? '' : `reply p95 ${formatSeconds(latency_p95_s)}`;
  const broken = verdict === 'fail' ? printable(reason!) : '';
  return `${badge(verdict, colors)} ${concurrency} at once ${colors.dim(latency)} ${broken}`.trimEnd();
}

function loadTable({ levels }: Load, colors: Colors): string[] {
  const aligned = (cells: string[]): string =>
    cells.map((cell, i) => cell.padStart(LEVEL_HEADINGS[i]!.length)).join('  ');
  return [
    '',
    colors.dim(`${''.padEnd(BADGE_WIDTH)} ${aligned(LEVEL_HEADINGS)}`),
    ...levels.map((level) => `${badge(level.verdict, colors)} ${aligned(levelCells(level))}`),
  ];
}

function marginLine(margin: Margin, colors: Colors): string {
  const measured = `${MARGINS[margin.name].label}: ${colors.bold(describeMargin(margin))}`;
  return `${badge(margin.verdict, colors)} ${measured} ${colors.dim(describeBounds(margin))}`.trimEnd();
}

function findingLines(findings: readonly Finding[], colors: Colors, hasAudio: boolean): string[] {
  const groups = Map.groupBy(findings, ({ verdict, check }) => `${verdict} ${check}`);
  return [...groups.values()].flatMap((group) => {
    // Each criterion is about something else.
    const most = group[0]!.check === 'judge' ? SHOWN_CRITERIA : SHOWN_PER_CHECK;
    const shown = group.slice(0, most).flatMap((finding, index) => {
      const { verdict, check, at_s, call, message } = finding;
      const title = {
        fail: colors.red(`✗ ${check}`),
        review: colors.yellow(`? ${check}`),
        note: `note ${check}`,
      }[verdict];
      const isNewCause = finding.usual_cause !== group[index - 1]?.usual_cause;
      const hints = [
        ...(isNewCause ? causeLine(finding) : []),
        ...(verdict === 'review' && hasAudio ? [`Clip: ${clipOf(finding)}`] : []),
      ];
      return [
        `${title} ${colors.dim(`at ${formatSeconds(at_s)} in ${call}`)}`,
        `  ${printable(message)}`,
        ...hints.map((hint) => `  ${colors.dim(printable(hint))}`),
      ];
    });
    const hidden = group.length - most;
    return hidden > 0 ? [...shown, colors.dim(`  and ${hidden} more like it`)] : shown;
  });
}

function scenarioLines(results: Results, scenario: ScenarioResult, context: SummaryContext): string[] {
  const { colors } = context;
  const measured = readings(scenario).map(
    ({ label, value, over }) => `${label} ${over ? colors.red(value) : value}`,
  );
  const ranges = readings(scenario).flatMap(({ label, range }) => (range ? `${label} ${range}` : []));
  const changes = scenario.changes?.map(describeChange) ?? [];
  const replay = replayOf(results, scenario, context.run);
  const bug = bugLines(results, scenario, context.folder).map((line) => printable(line));
  const details = [
    ...bug,
    ...(measured.length > 0 ? [measured.join(', ')] : []),
    ...(ranges.length > 0 ? [colors.dim(`95% ranges: ${ranges.join(', ')}`)] : []),
    ...(changes.length > 0 ? [`Since the baseline: ${changes.join(', ')}`] : []),
    ...(scenario.reason ? [printable(scenario.reason)] : []),
    ...findingLines(
      bug.length > 0 ? scenario.findings.slice(0, 1) : scenario.findings,
      colors,
      !results.calls[0]?.not_applicable,
    ),
    ...(replay ? [`Replay: ${context.command} ${replay}${context.replayFlags}`] : []),
  ];
  return [
    '',
    `${badge(scenario.verdict, colors)} ${colors.bold(scenario.id)}`,
    ...details.map((line) => `  ${line}`),
  ];
}

export function summary(results: Results, context: SummaryContext): string[] {
  const { colors } = context;
  const { load, hunt } = results;
  const shown = results.scenarios.filter(({ verdict }) => !(load ?? hunt) || verdict !== 'pass');
  return [
    ...shown.flatMap((scenario) => scenarioLines(results, scenario, context)),
    ...(load ? loadTable(load, colors) : []),
    ...(hunt?.margins.length ? ['', ...hunt.margins.map((margin) => marginLine(margin, colors))] : []),
    '',
    ...results.notices.map((notice) => colors.yellow(printable(notice))),
    `${badge(results.verdict, colors)} ${printable(tally(results))} (${plural(results.calls.length, 'call')})`,
  ];
}
