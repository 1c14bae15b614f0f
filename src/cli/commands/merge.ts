import { merge } from '../../library/merge.ts';
import type { ConfigFlag } from '../../scenario/open-project.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';

export default async function mergeCommand(
  paths: string[],
  flags: OutputFlags & ConfigFlag,
): Promise<number> {
  const finished = await withProgress((watch) => merge(paths, { ...flags, ...watch }));
  return conclude(finished, { ...flags, open: flags.open && finished.verdict === 'fail' });
}
