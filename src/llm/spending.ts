import { CallbackError } from '../core/errors.ts';
import { plural } from '../core/text.ts';

export const SPENDING_NOTICE = 'Models were sent';

/** What one command's requests have cost, against its cap. */
export class Spending {
  private requestCount = 0;
  private spentUsd = 0;

  constructor(private readonly capUsd: number) {}

  get summary(): string | undefined {
    if (this.requestCount === 0) return undefined;
    const cost =
      this.spentUsd > 0 ? `, for about $${this.spentUsd.toFixed(3)} of a cap of $${this.capUsd}` : '';
    return `${SPENDING_NOTICE} ${plural(this.requestCount, 'request')}${cost}.`;
  }

  /** Sets aside the most that a request can cost, so that those under way cannot pass the cap together. */
  reserve(mostUsd: number): (usd: number) => void {
    if (mostUsd > 0 && this.spentUsd + mostUsd > this.capUsd)
      throw new CallbackError(
        `Another request to a model could pass the spending cap of $${this.capUsd}.`,
        'Raise cost_cap_usd in callback.yaml, or give the provider its real usd_per_1k_tokens.',
      );
    this.requestCount++;
    this.spentUsd += mostUsd;
    return (usd) => {
      this.spentUsd += usd - mostUsd;
    };
  }
}
