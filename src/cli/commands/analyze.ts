import { type AnalyzeOptions, analyze } from '../../library/recordings.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { Progress } from '../progress.ts';

export default async function analyzeCommand(
  paths: string[],
  flags: OutputFlags & AnalyzeOptions,
): Promise<number> {
  const finished = await withProgress(
    (watch) => analyze(paths, { ...flags, ...watch }),
    new Progress('Reading'),
  );
  return conclude(finished, { ...flags, open: flags.open && finished.verdict === 'fail' });
}
