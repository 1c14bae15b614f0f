import { availableParallelism } from 'node:os';
import { isLoopback, type Target } from '../core/target.ts';

/** As many as an agent on a laptop, or on a vendor's free plan, can take. */
const USUAL_CONCURRENCY = 4;

export interface Wishes {
  /** From the command line. */
  asked?: number;
  /** From callback.yaml, for the targets that state no limit of their own. */
  configured?: number;
}

/** A LiveKit call whose server and agent run here too takes a third of a core, and more while it connects. */
export function usualConcurrency({ transport, url }: Target): number {
  const isHeavy = transport === 'livekit' && isLoopback(url);
  return isHeavy ? Math.min(USUAL_CONCURRENCY, availableParallelism()) : USUAL_CONCURRENCY;
}

/** How many calls a target gets at once. Nothing takes it past its own limit. */
export function concurrencyOf(target: Target, { asked, configured }: Wishes): number {
  const limit = target.concurrency;
  return Math.min(
    asked ?? limit ?? configured ?? usualConcurrency(target),
    limit ?? Number.POSITIVE_INFINITY,
  );
}
