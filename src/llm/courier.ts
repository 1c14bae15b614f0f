import { setTimeout as sleep } from 'node:timers/promises';
import { CallbackError } from '../core/errors.ts';
import { type Scrub, scrubber, secretsInUrl } from '../core/secrets.ts';
import { printable } from '../core/text.ts';
import { Setback, type SetbackKind } from './port.ts';
import type { Service } from './services.ts';
import type { Spending } from './spending.ts';

export type Tries = Record<SetbackKind, number>;

const USUAL_TRIES: Tries = { rate_limit: 6, server: 4, unreachable: 2, bad_reply: 3, refused: 1 };
const FIRST_WAIT_MS = 500;
/** Longer than a quota for a minute takes to renew. */
const LONGEST_WAIT_MS = 90_000;
const REMEDIES: Record<SetbackKind, string> = {
  rate_limit: 'Lower --concurrency, or try again later.',
  server: 'Try again later.',
  unreachable: 'Check that it runs at its URL, or raise its timeout_s.',
  bad_reply: 'Choose a stronger model.',
  refused: 'Check its key, URL and model.',
};

/** Told how many tokens a request really took. */
export type Charge = (tokenCount: number) => void;

/** The innermost cause says most: "fetch failed" wraps "ECONNREFUSED". */
function causeOf(error: Error): string {
  return error.cause instanceof Error ? causeOf(error.cause) : error.message;
}

/** Gets one service's requests through: within the cap, in time, and again after a setback that may pass. */
export class Courier {
  readonly scrub: Scrub;
  /** A rate limit holds for every request, not only the one that met it. */
  private notBeforeMs = 0;

  /** `title` starts a sentence, such as "The judge's model". */
  constructor(
    private readonly title: string,
    private readonly service: Service,
    private readonly spending: Spending,
    private readonly tries = USUAL_TRIES,
  ) {
    const { apiKey = '', baseUrl } = service;
    this.scrub = scrubber({}, [apiKey, ...(baseUrl ? secretsInUrl(baseUrl) : [])]);
  }

  async deliver<Outcome>(
    mostTokens: number,
    request: (signal: AbortSignal, charge: Charge) => Promise<Outcome>,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const counts = new Map<SetbackKind, number>();
    for (;;) {
      while (performance.now() < this.notBeforeMs)
        await sleep(Math.max(1, this.notBeforeMs - performance.now()), undefined, { signal });
      const outcome = await this.tryOnce(mostTokens, request, signal);
      if (!(outcome instanceof Setback)) return outcome;
      const { kind, message } = outcome;
      const count = (counts.get(kind) ?? 0) + 1;
      counts.set(kind, count);
      const waitMs = outcome.waitMs ?? (kind === 'bad_reply' ? 0 : FIRST_WAIT_MS * 2 ** count);
      if (count >= this.tries[kind] || waitMs > LONGEST_WAIT_MS) {
        const cause = printable(this.scrub(message), 300).replace(/[.\s]+$/, '');
        throw new CallbackError(`${this.title} ${cause}.`, REMEDIES[kind]);
      }
      this.notBeforeMs = Math.max(this.notBeforeMs, performance.now() + waitMs);
    }
  }

  private async tryOnce<Outcome>(
    mostTokens: number,
    request: (signal: AbortSignal, charge: Charge) => Promise<Outcome>,
    signal: AbortSignal,
  ): Promise<Outcome | Setback> {
    const { usdPer1kTokens, timeoutMs } = this.service;
    const settle = this.spending.reserve((mostTokens * usdPer1kTokens) / 1000);
    const timeout = AbortSignal.timeout(timeoutMs);
    let tokenCount: number | undefined;
    try {
      return await request(AbortSignal.any([signal, timeout]), (count) => {
        tokenCount = count;
      });
    } catch (error) {
      signal.throwIfAborted();
      if (timeout.aborted) return new Setback('unreachable', `did not answer in ${timeoutMs / 1000} s`);
      // A request that was turned away costs nothing. One that was cut off may cost in full.
      tokenCount ??= 0;
      if (error instanceof SyntaxError) return new Setback('server', 'sent broken JSON');
      return error instanceof Setback
        ? error
        : new Setback('unreachable', `cannot be reached: ${causeOf(error as Error)}`);
    } finally {
      settle(((tokenCount ?? mostTokens) * usdPer1kTokens) / 1000);
    }
  }
}
