import { CallbackError } from '../core/errors.ts';
import { type Limits, limitsSchema, type Thresholds } from '../core/limits.ts';
import {
  DEFAULT_PROFILE,
  PROFILED_LIMITS,
  PROFILES,
  type ProfiledLimit,
  type ProfileName,
} from '../core/profiles.ts';
import type { Env } from '../core/secrets.ts';

const VARIABLES = {
  CALLBACK_CI_LATENCY_LIMIT_S: 'response_latency_p95_s',
  CALLBACK_CI_YIELD_LIMIT_S: 'time_to_yield_p95_s',
  CALLBACK_CI_DRIFT_LIMIT_S: 'chaos_drift_s',
} as const;
const MAX_LIMIT_S = 600;
const PROFILE_NOTICE = 'Limits come from the profile';

export interface ChosenLimits {
  limits: Limits;
  /** Those that the scenario leaves to the profile. */
  profiled: ProfiledLimit[];
  /** One for each way in which they were loosened from outside the scenario's thresholds. */
  notices: string[];
}

/** Loosens limits for a slow CI machine, and returns a notice for each change. */
function loosen(limits: Limits, env: Env): string[] {
  return Object.entries(VARIABLES).flatMap(([variable, limit]) => {
    if (!env[variable]) return [];
    const [writtenS, seconds] = [limits[limit], Number(env[variable])];
    if (!(seconds > 0 && seconds <= MAX_LIMIT_S)) {
      throw new CallbackError(
        `${variable} is not a number of seconds up to ${MAX_LIMIT_S}.`,
        'Set it to one such as 2.5.',
      );
    }
    if (seconds <= writtenS) return [];
    limits[limit] = seconds;
    return `${variable} loosened ${limit} from ${writtenS} to ${seconds}.`;
  });
}

/** A scenario's own thresholds, the profile's for the rest, and then what the environment loosens. */
export function chooseLimits(
  written: Thresholds,
  env: Env,
  profile: ProfileName = DEFAULT_PROFILE,
): ChosenLimits {
  const profiled = PROFILED_LIMITS.filter((limit) => written[limit] === undefined);
  const fromProfile = profiled.map((limit) => [limit, PROFILES[profile][limit]] as const);
  const limits = limitsSchema.parse({ ...written, ...Object.fromEntries(fromProfile) });
  // The grace is fixed first, so that a variable that loosens the yield limit does not loosen talk-over too.
  limits.talk_over_grace_s ??= limits.time_to_yield_p95_s;

  const values = fromProfile.map(([limit, seconds]) => `${limit} ${seconds}`).join(', ');
  const isLoosened = profile !== DEFAULT_PROFILE && profiled.length > 0;
  const notices = [
    ...(isLoosened ? [`${PROFILE_NOTICE} "${profile}": ${values}.`] : []),
    ...loosen(limits, env),
  ];
  return { limits, profiled, notices };
}

/** A replay keeps its call's limits, so it keeps the notices about them too. */
export function isAboutLimits(notice: string): boolean {
  return [PROFILE_NOTICE, ...Object.keys(VARIABLES)].some((opening) => notice.startsWith(opening));
}

/** Whether an earlier run's notice names a loosened limit that has been carried over. */
export function stillLoosens(notice: string, { limits }: ChosenLimits): boolean {
  return Object.entries(VARIABLES).some(
    ([variable, limit]) => notice.startsWith(variable) && notice.endsWith(` to ${limits[limit]}.`),
  );
}
