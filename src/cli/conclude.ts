import { appendFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { explain } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { markdownSummary } from '../report/markdown.ts';
import { summary } from '../report/terminal.ts';
import type { FinishedRun, RunOptions } from '../runner/run.ts';
import { findConfig, type Project } from '../scenario/project.ts';
import { interruptSignal } from './interrupt.ts';
import { Progress } from './progress.ts';
import { colors, command, openInBrowser, shellQuoted, shownPath } from './terminal.ts';

export interface OutputFlags {
  out?: string;
  open: boolean;
  concurrency?: number;
}

/** Runs calls with live progress, and with Ctrl-C handled. */
export async function withProgress<Finished extends FinishedRun>(
  project: Project,
  flags: OutputFlags,
  callCount: number,
  place: (options: RunOptions) => Promise<Finished>,
): Promise<Finished & { interrupted: boolean }> {
  const observer = new Progress(callCount);
  const signal = interruptSignal();
  const concurrency = flags.concurrency ?? project.config.concurrency;
  try {
    const finished = await place({ project, concurrency, outDir: flags.out, signal, observer });
    return { ...finished, interrupted: signal.aborted };
  } finally {
    observer.stop();
  }
}

/** Prints how a run ended, opens its report if asked to, and returns the exit code. */
export async function conclude(
  { results, folder, writeProblem, interrupted }: FinishedRun & { interrupted: boolean },
  project: Project,
  { out, open }: OutputFlags,
): Promise<number> {
  const { configFile } = project;
  const foundByItself = configFile === undefined || resolve(configFile) === findConfig('.');
  const replayFlags = foundByItself ? '' : ` --config ${shellQuoted(configFile)}`;
  const run = out === undefined ? results.run_id : shellQuoted(shownPath(folder.path));
  console.log(summary(results, { colors, command, run, replayFlags }).join('\n'));
  const jobPage = process.env.GITHUB_STEP_SUMMARY;
  // The verdict stands even if the page cannot be written.
  if (jobPage)
    await appendFile(jobPage, `${markdownSummary(results)}\n`).catch((error) =>
      console.error(explain(error)),
    );

  if (writeProblem) {
    console.error(`error: ${printable(writeProblem)}`);
    console.error(
      `The finished calls are in ${shownPath(folder.path)}. \`${command} report ${run}\` writes the reports from them.`,
    );
  } else {
    console.log(`Report: ${shownPath(folder.file('report'))}`);
    if (open && !interrupted) await openInBrowser(folder.file('report'));
  }
  return results.exit_code;
}
