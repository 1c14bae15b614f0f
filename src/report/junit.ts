import junit, { type Builder } from 'junit-report-builder';
import type { Results } from '../core/results.ts';
import { printable } from '../core/text.ts';
import { round3 } from '../core/time.ts';
import { bugLines, describeFinding, readings, replayOf } from './wording.ts';

function asXmlText(lines: readonly string[]): string {
  // The library writes bodies as CDATA, which this sequence would end.
  return lines.map((line) => printable(line).replaceAll(']]>', ']] >')).join('\n');
}

/** One test case for each scenario. A `not_run` is an error, since CI takes a skipped test for a good one. */
export function junitReport(results: Results): string {
  const secondsByScenario = new Map<string, number>();
  for (const { scenario, duration_s } of results.calls) {
    secondsByScenario.set(scenario, (secondsByScenario.get(scenario) ?? 0) + duration_s);
  }
  const totalS = results.calls.reduce((sum, call) => sum + call.duration_s, 0);
  // Its types describe an ES module, but it is CommonJS and its default export is the builder.
  const report = (junit as unknown as Builder).newBuilder();
  const suite = report
    .testSuite()
    .name('callback')
    .time(round3(totalS))
    .timestamp(new Date(results.started_at));

  for (const scenario of results.scenarios) {
    const test = suite.testCase().className('callback').name(scenario.id);
    test.time(round3(secondsByScenario.get(scenario.id) ?? 0));
    const again = replayOf(results, scenario, results.run_id);
    const replay = again ? [`Replay: callback ${again}`] : [];
    const failures = scenario.findings.filter(({ verdict }) => verdict === 'fail');
    if (failures[0]) {
      test.failure(asXmlText([failures[0].message]), failures[0].check);
      test.stacktrace(
        asXmlText([...bugLines(results, scenario), ...failures.map(describeFinding), ...replay]),
      );
    } else if (scenario.reason) {
      test.error(asXmlText([scenario.reason]), 'not_run', asXmlText([scenario.reason, ...replay]));
    }
    const measured = readings(scenario).map(
      ({ label, value, limit, range }) =>
        `${label}: ${value}${limit ? ` (limit ${limit})` : ''}${range ? `, 95% range ${range}` : ''}`,
    );
    const notes = scenario.findings.filter(({ verdict }) => verdict !== 'fail').map(describeFinding);
    const output = [...results.notices, ...measured, ...notes];
    if (output.length > 0) test.standardOutput(asXmlText(output));
  }
  return report.build();
}
