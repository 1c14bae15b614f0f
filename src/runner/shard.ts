import { createHash } from 'node:crypto';
import { CallbackError } from '../core/errors.ts';
import type { Shard } from '../core/results.ts';
import { plural } from '../core/text.ts';
import type { Work } from './jobs.ts';

/** Each machine may reach the agent at its own address, and have its own calibration. */
function suiteHash({ jobs, yardstick }: Work): string {
  const hash = createHash('sha256').update(yardstick?.run_id ?? '');
  for (const { agent, agent_name, transport, ...plan } of jobs.flatMap(({ drafts }) => drafts))
    hash.update(JSON.stringify([transport.name, plan]));
  return hash.digest('hex').slice(0, 16);
}

/** One shard's part of the work. Calls are dealt out in turn, and keep the ids and seeds that one run would give them. */
export function shardOf(work: Work, { index, count }: Omit<Shard, 'suite'>): Work {
  const all = work.jobs.flatMap(({ drafts }) => drafts);
  if (all.length < count)
    throw new CallbackError(
      `The run has ${plural(all.length, 'call')}, which is too few for ${count} shards.`,
      'Use fewer shards, or more trials.',
    );
  const own = new Set(all.filter((_, position) => position % count === index - 1));
  const jobs = work.jobs
    .map((job) => ({ ...job, drafts: job.drafts.filter((draft) => own.has(draft)) }))
    .filter(({ drafts }) => drafts.length > 0);
  return { ...work, jobs, shard: { index, count, suite: suiteHash(work) } };
}

/** Puts what was dealt out to the shards back in its order. */
export function undealt<Item>(byShard: readonly (readonly Item[])[]): Item[] {
  return byShard[0]!.flatMap((_, round) => byShard.flatMap((items) => items.slice(round, round + 1)));
}
