import { hasWordsToRead } from '../analysis/words/read-words.ts';
import { isControl, listensForWords, type Plan } from '../core/plan.ts';
import { THREAD_COUNT } from './cores.ts';

/** A core transcribes and encodes for about 40 live calls. This leaves most of it to the calls themselves. */
const CALLS_PER_THREAD = 10;

/** A call's share of the recogniser and the encoder, from its dial until that work is done. */
export interface Share {
  /** Whether it is transcribed in full, and not only around suspected findings. */
  hearsAll: boolean;
  /** Whether it gets report audio even if it passes. */
  encodes: boolean;
  release(): void;
}

/** Keeps the slow work from falling behind. Calls that wait for it hold their share, so a slower machine gives fewer. */
export class Allowance {
  private takenCount = 0;

  /** A user's own check may read any word. */
  constructor(
    private readonly hasOwnChecks: boolean,
    private readonly shareCount = CALLS_PER_THREAD * THREAD_COUNT,
  ) {}

  take(plan: Plan): Share {
    const isFree = this.takenCount < this.shareCount;
    const needsWords =
      this.hasOwnChecks || isControl(plan.id) || hasWordsToRead(plan) || listensForWords(plan);
    if (!isFree && !needsWords) return { hearsAll: false, encodes: false, release() {} };
    this.takenCount++;
    return { hearsAll: true, encodes: isFree, release: () => void this.takenCount-- };
  }
}
