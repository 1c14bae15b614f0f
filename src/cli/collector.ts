import { setFlagsFromString } from 'node:v8';

/**
 * Keeps garbage collection from making frames late. Audio buffers count against the heap's limit, so at 200 calls
 * V8 would stop for a full collection twice a second. And its helper threads may have to wait for a core.
 */
export function tuneCollector(): void {
  setFlagsFromString('--heap-growing-percent=400');
  setFlagsFromString('--no-parallel-scavenge');
}
