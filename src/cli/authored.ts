import { dirname } from 'node:path';
import { plural, printable } from '../core/text.ts';
import type { Authored, AuthoringOptions } from '../library/authoring.ts';
import { colors, command, shellQuoted } from './terminal.ts';

/** Prints what was written, or with --dry-run what would be, and returns the exit code. */
export function showAuthored(
  { scenarios, notices, problem }: Authored,
  { dryRun, agent }: AuthoringOptions,
): number {
  for (const { name, status, file, yaml, left_out } of scenarios) {
    if (status === 'skipped') {
      console.log(`${colors.red('Skipped')} "${printable(name, 100)}"`);
      for (const why of left_out) console.log(`  ${printable(why)}`);
      continue;
    }
    const verb = status === 'unchanged' ? 'Already there:' : dryRun ? 'Would write' : 'Wrote';
    console.log(`${colors.green(verb)} ${file}`);
    // The file's own comments list what was left out.
    const details = dryRun
      ? yaml!.trimEnd().split('\n')
      : left_out.map((what) => `Not carried over: ${what}`);
    for (const line of details) console.log(`  ${printable(line)}`);
  }
  for (const notice of notices) console.log(printable(notice));
  const files = scenarios.flatMap(({ file }) => file ?? []);
  const skippedCount = scenarios.length - files.length;
  if (skippedCount > 0)
    console.log(
      colors.yellow(`${plural(skippedCount, 'test')} of ${scenarios.length} made no valid scenario.`),
    );
  if (scenarios.some(({ yaml }) => /^ {2}should(_not)?:/m.test(yaml ?? '')))
    console.log('A judge\'s scores are advice. To fail on them, add "gate: true" under "expect".');
  if (files[0] && !dryRun)
    console.log(
      `Read them through, then: ${command} run ${shellQuoted(dirname(files[0]))}${agent ? '' : ' --agent <name|url>'}`,
    );
  if (problem) console.error(`error: ${printable(problem)}`);
  return problem || files.length === 0 ? 2 : 0;
}
