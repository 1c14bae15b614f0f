import { type LoadOptions, load } from '../../library/load.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { patternOf } from '../pattern.ts';
import { BriefProgress } from '../progress.ts';

type LoadFlags = OutputFlags & Omit<LoadOptions, 'grep'> & { grep?: string };

export default async function loadCommand(paths: string[], flags: LoadFlags): Promise<number> {
  const grep = patternOf(flags.grep);
  return conclude(
    await withProgress((watch) => load(paths, { ...flags, grep, ...watch }), new BriefProgress()),
    flags,
  );
}
