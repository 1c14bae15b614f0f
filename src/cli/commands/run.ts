import { type RunOptions, run } from '../../library/run.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { patternOf } from '../pattern.ts';

type RunFlags = OutputFlags &
  Omit<RunOptions, 'grep'> & { grep?: string; record?: boolean; replay?: boolean };

export default async function runCommand(paths: string[], flags: RunFlags): Promise<number> {
  const grep = patternOf(flags.grep);
  const recorded = (['record', 'replay'] as const).find((mode) => flags[mode]);
  const finished = await withProgress((watch) => run(paths, { ...flags, grep, recorded, ...watch }));
  return conclude(finished, { ...flags, open: flags.open && finished.verdict === 'fail' });
}
