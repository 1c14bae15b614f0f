import { CallbackError } from '../../core/errors.ts';
import { type RunOptions, run } from '../../library/run.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';

type RunFlags = OutputFlags & Omit<RunOptions, 'grep'> & { grep?: string };

function patternOf(grep = ''): RegExp {
  try {
    return new RegExp(grep, 'i');
  } catch (error) {
    throw new CallbackError(
      `--grep: ${(error as Error).message}.`,
      'Put "\\" before a bracket that is meant literally.',
    );
  }
}

export default async function runCommand(paths: string[], flags: RunFlags): Promise<number> {
  const grep = patternOf(flags.grep);
  const finished = await withProgress((watch) => run(paths, { ...flags, grep, ...watch }));
  return conclude(finished, { ...flags, open: flags.open && finished.verdict === 'fail' });
}
