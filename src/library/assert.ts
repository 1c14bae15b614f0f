import { AssertionError } from 'node:assert';
import picocolors from 'picocolors';
import { shownPath } from '../files.ts';
import { summary } from '../report/terminal.ts';
import type { Run } from './options.ts';

/** Throws what the command line would print, unless it would exit 0. So a check that is only up for review passes. */
export function assertPassed(run: Run): void {
  if (run.exit_code === 0) return;
  const context = {
    colors: picocolors.createColors(false),
    command: 'npx callback',
    run: run.run_id,
    replayFlags: '',
    folder: shownPath(run.folder),
  };
  const lines = [...summary(run, context).slice(1), `Report: ${shownPath(run.report)}`];
  throw new AssertionError({ message: lines.join('\n'), stackStartFn: assertPassed });
}
