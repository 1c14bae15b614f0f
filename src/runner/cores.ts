import { availableParallelism } from 'node:os';

/** The threads of one process share a model. */
export const THREAD_COUNT = Math.min(availableParallelism(), 16);
/** So many live calls, with an agent beside them, leave a core no room for other work. */
export const CALLS_PER_CORE = 100;
/** Each process may hold 1 GB of models. */
export const MOST_PROCESSES = Math.min(THREAD_COUNT, 4);

/** A process costs about as much to start as two calls do to work on. */
export function processesFor(callCount: number): number {
  return Math.max(1, Math.min(Math.ceil(callCount / 2), MOST_PROCESSES));
}
