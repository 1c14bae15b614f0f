import { CommanderError } from 'commander';
import { CallbackError, explain, formatProblem, InputError } from '../core/errors.ts';
import { scrubber } from '../core/secrets.ts';
import { plural, printable } from '../core/text.ts';
import { createProgram } from './program.ts';

const COULD_NOT_RUN = 2;
const MAX_SHOWN_PROBLEMS = 200;

function linesFor(error: unknown): string[] {
  if (error instanceof InputError) {
    const shown = error.problems.slice(0, MAX_SHOWN_PROBLEMS).map(formatProblem);
    const cut = error.problems.length > shown.length ? ` (the first ${shown.length} are shown)` : '';
    return [...shown, `${plural(error.problems.length, 'problem')}${cut}.`];
  }
  const expected = error instanceof CallbackError || (error as NodeJS.ErrnoException)?.syscall !== undefined;
  if (expected) return [`error: ${explain(error)}`];
  if (process.env.CALLBACK_DEBUG) return String((error as Error)?.stack ?? error).split('\n');
  return [
    `error: Callback itself failed: ${explain(error)}`,
    'Set CALLBACK_DEBUG=1 for a stack trace to report.',
  ];
}

function fail(error: unknown): void {
  const scrub = scrubber(process.env);
  for (const line of linesFor(error)) console.error(printable(scrub(line)));
  process.exitCode = COULD_NOT_RUN;
}

// Node's own exit code for a crash is 1, which here would blame the agent.
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});
// A closed pipe or a full disk behind the output must not end a run that is still saving calls.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  else fail(error);
}
