/** Named sets of the limits that depend on an agent's stack, from the tightest to the loosest. */
export const PROFILES = {
  strict: { response_latency_p95_s: 1.5, time_to_yield_p95_s: 0.6 },
  typical: { response_latency_p95_s: 2.5, time_to_yield_p95_s: 1.2 },
  relaxed: { response_latency_p95_s: 4, time_to_yield_p95_s: 2 },
} as const;

export type ProfileName = keyof typeof PROFILES;
export type ProfiledLimit = keyof (typeof PROFILES)[ProfileName];

export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];
export const DEFAULT_PROFILE = 'strict';
export const PROFILED_LIMITS = Object.keys(PROFILES[DEFAULT_PROFILE]) as ProfiledLimit[];
