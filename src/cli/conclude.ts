import { appendFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { explain } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { shownPath } from '../files.ts';
import type { Run } from '../library/options.ts';
import { markdownSummary } from '../report/markdown.ts';
import { summary } from '../report/terminal.ts';
import { findConfig } from '../scenario/project.ts';
import { interruptSignal } from './interrupt.ts';
import { Progress } from './progress.ts';
import { colors, command, openInBrowser, shellQuoted } from './terminal.ts';

export interface OutputFlags {
  out?: string;
  open: boolean;
}

/** Does a command's work with live progress, and with Ctrl-C handled. */
export async function withProgress<Outcome>(
  work: (watch: { observer: Progress; signal: AbortSignal }) => Promise<Outcome>,
  observer = new Progress(),
): Promise<Outcome & { interrupted: boolean }> {
  const signal = interruptSignal();
  try {
    return { ...(await work({ observer, signal })), interrupted: signal.aborted };
  } finally {
    observer.stop();
  }
}

/** Prints how a run ended, opens its report if asked to, and returns the exit code. */
export async function conclude(
  results: Run & { interrupted: boolean },
  { out, open }: OutputFlags,
): Promise<number> {
  const { config: configFile, folder, report, write_problem: writeProblem, interrupted } = results;
  const foundByItself = configFile === undefined || resolve(configFile) === findConfig('.');
  const replayFlags = foundByItself ? '' : ` --config ${shellQuoted(configFile)}`;
  const run = out === undefined ? results.run_id : shellQuoted(shownPath(folder));
  console.log(summary(results, { colors, command, run, replayFlags, folder: shownPath(folder) }).join('\n'));
  const jobPage = process.env.GITHUB_STEP_SUMMARY;
  // The verdict stands even if the page cannot be written.
  if (jobPage)
    await appendFile(jobPage, `${markdownSummary(results)}\n`).catch((error) =>
      console.error(explain(error)),
    );

  if (writeProblem) {
    console.error(`error: ${printable(writeProblem)}`);
    console.error(
      `The finished calls are in ${shownPath(folder)}. \`${command} report ${run}\` writes the reports from them.`,
    );
  } else {
    console.log(`Report: ${shownPath(report)}`);
    if (open && !interrupted) await openInBrowser(report);
  }
  return results.exit_code;
}
