import { hasWordsToRead } from '../analysis/words/read-words.ts';
import { isControl, listensForWords, type Plan } from '../core/plan.ts';
import { CALLS_PER_CORE, THREAD_COUNT } from './cores.ts';

/** A core could transcribe and encode for about 40 live calls. Much of it is left for what cannot be put off. */
const SHARES_PER_CORE = 10;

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
    private readonly coreCount = THREAD_COUNT,
  ) {}

  /** `atOnce` is how many calls will be up together. They need the processor first. */
  take(plan: Plan, atOnce: number): Share {
    const isFree = this.takenCount < SHARES_PER_CORE * (this.coreCount - atOnce / CALLS_PER_CORE);
    const needsWords =
      this.hasOwnChecks ||
      isControl(plan.id) ||
      hasWordsToRead(plan) ||
      listensForWords(plan) ||
      plan.persona !== undefined ||
      plan.expect.criteria.length > 0;
    if (!isFree && !needsWords) return { hearsAll: false, encodes: false, release() {} };
    this.takenCount++;
    return { hearsAll: true, encodes: isFree, release: () => void this.takenCount-- };
  }
}
