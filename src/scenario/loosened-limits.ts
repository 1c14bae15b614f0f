import { CallbackError } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import type { Env } from '../core/secrets.ts';

const VARIABLES = {
  CALLBACK_CI_LATENCY_LIMIT_S: 'response_latency_p95_s',
  CALLBACK_CI_YIELD_LIMIT_S: 'time_to_yield_p95_s',
  CALLBACK_CI_DRIFT_LIMIT_S: 'chaos_drift_s',
} as const;
const MAX_LIMIT_S = 600;

/** Limits as the environment loosens them for a slow CI machine, with a notice for each change. */
export function loosenLimits(written: Limits, env: Env): { limits: Limits; notices: string[] } {
  // The grace is fixed first, so that a looser yield limit does not loosen talk-over too.
  const limits = { ...written, talk_over_grace_s: written.talk_over_grace_s ?? written.time_to_yield_p95_s };
  const notices: string[] = [];
  for (const [variable, limit] of Object.entries(VARIABLES)) {
    if (!env[variable]) continue;
    const seconds = Number(env[variable]);
    if (!(seconds > 0 && seconds <= MAX_LIMIT_S)) {
      throw new CallbackError(
        `${variable} is not a number of seconds up to ${MAX_LIMIT_S}.`,
        'Set it to one such as 2.5.',
      );
    }
    if (seconds <= limits[limit]) continue;
    notices.push(`${variable} loosened ${limit} from ${limits[limit]} to ${seconds}.`);
    limits[limit] = seconds;
  }
  return { limits, notices };
}

/** A replay keeps its call's limits, so it keeps the notices about them too. */
export function isAboutLimits(notice: string): boolean {
  return Object.keys(VARIABLES).some((variable) => notice.startsWith(variable));
}
