import { z } from 'zod';
import { CallbackError } from '../../core/errors.ts';
import type { CustomCheck } from '../../core/plugins.ts';
import { describe } from '../describe.ts';
import type { Check } from './check.ts';
import { CHECKS, type Checks } from './index.ts';

const findingsSchema = z.array(
  z.object({
    message: z.string(),
    at_s: z.number(),
    end_s: z.number().optional(),
    verdict: z.enum(['fail', 'review', 'note']).default('fail'),
  }),
);

function adapted(custom: CustomCheck): Check {
  return (calls) => ({
    metrics: {},
    findings: calls.flatMap((call) => {
      const { data } = findingsSchema.safeParse(custom(describe(call)));
      if (!data) throw new Error('it must return a list of { message, at_s } at once, and not a promise.');
      return data.map((finding) => ({
        ...finding,
        call: call.plan.id,
        end_s: finding.end_s ?? finding.at_s,
      }));
    }),
  });
}

/** Callback's checks, and then the user's. */
export function checksWith(custom: Record<string, CustomCheck> = {}): Checks {
  const taken = Object.keys(custom).find((name) => Object.hasOwn(CHECKS, name) || name === 'regression');
  if (taken) throw new CallbackError(`Callback has a check named "${taken}".`, 'Give yours another name.');
  return {
    ...CHECKS,
    ...Object.fromEntries(Object.entries(custom).map(([name, check]) => [name, adapted(check)])),
  };
}
