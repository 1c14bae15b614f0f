import { CallbackError } from '../../core/errors.ts';
import { type HuntOptions, hunt } from '../../library/hunt.ts';
import { conclude, type OutputFlags, withProgress } from '../conclude.ts';
import { patternOf } from '../pattern.ts';
import { BriefProgress } from '../progress.ts';

type HuntFlags = OutputFlags &
  Omit<HuntOptions, 'grep'> & { grep?: string; shard?: string; builtin?: boolean };

export default async function huntCommand(paths: string[], flags: HuntFlags): Promise<number> {
  if (flags.shard !== undefined)
    throw new CallbackError(
      'A hunt cannot be dealt out, as each call depends on those before it.',
      'Give each machine its own --seed.',
    );
  const grep = flags.grep === undefined ? undefined : patternOf(flags.grep);
  const finished = await withProgress(
    (watch) => hunt(flags.builtin ? [] : paths, { ...flags, grep, ...watch }),
    new BriefProgress(),
  );
  return conclude(finished, flags);
}
