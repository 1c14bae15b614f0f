import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { randomStream } from '../../src/core/random.ts';
import { Bisection } from '../../src/hunt/bisection.ts';
import { fewest } from '../../src/hunt/fewest.ts';
import { judgeMargin } from '../../src/hunt/margins.ts';

describe('shrinking', () => {
  it('keeps exactly the items that a failure needs', async () => {
    const items = [...Array(12).keys()];
    const property = fc.asyncProperty(fc.subarray(items, { minLength: 1 }), async (needed) => {
      const kept = await fewest(items, async (some) => needed.every((item) => some.includes(item)));
      expect(kept.sort((a, b) => a - b)).toEqual(needed);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('bisection', () => {
  it('has the truth in its 95% range that often, though one call in twenty comes out wrong', () => {
    const random = randomStream('bisection');
    const covered = Array.from({ length: 200 }, () => {
      const [bisection, truth] = [new Bisection(), random()];
      for (let call = 0; call < 10; call++) {
        const tried = bisection.next;
        bisection.tell(tried, tried < truth !== random() < 0.05);
      }
      return bisection.quantile(0.025) <= truth && truth <= bisection.quantile(0.975);
    });
    expect(covered.filter(Boolean).length).toBeGreaterThanOrEqual(185);
  });
});

describe("a margin's verdict", () => {
  const at = (name, value, low, high) => ({ name, value, range: { low, high }, verdict: 'pass', tries: [] });
  const PAUSE = at('pause_s', 0.7, 0.67, 0.73);
  const NOISE = at('noise_snr_db', 10, 8, 12);

  it.each([
    [PAUSE, 0.6, undefined, 'pass'],
    [PAUSE, 0.72, undefined, 'review'],
    [PAUSE, 0.8, undefined, 'fail'],
    [NOISE, 15, undefined, 'pass'],
    [NOISE, 5, undefined, 'fail'],
    [at('pause_s', null, 2.9, null), 3, undefined, 'pass'],
    [at('pause_s', null, null, 0.25), 0.5, undefined, 'fail'],
    [PAUSE, undefined, at('pause_s', 0.77, 0.75, 0.8), 'pass'],
    [PAUSE, undefined, at('pause_s', 0.9, 0.7, 1.1), 'review'],
    [PAUSE, undefined, at('pause_s', null, 2.9, null), 'fail'],
    [NOISE, undefined, at('noise_snr_db', 3, 1, 5), 'fail'],
    [NOISE, undefined, at('noise_snr_db', 20, 18, 22), 'pass'],
  ])('%j with the limit %s and the baseline %j is %s', (margin, limit, baseline, verdict) => {
    expect(judgeMargin(margin, limit, baseline).verdict).toBe(verdict);
  });
});
