// Shared by the schemas, and by the command line and the report's page, which must start without loading them.
export const MAX_TRIALS = 1000;
export const MAX_CONCURRENCY = 500;
export const MAX_ROUNDS = 100;
export const HUNT_CALLS = { min: 4, usual: 100, max: 2000 };
export const HUNT_MINUTES = { min: 0.1, usual: 60, max: 1440 };
export const HUNT_REPEATS = 10;
export const WIRE_RATE_HZ = { min: 8000, max: 48_000 };
/** Past this, what was seen in a call is not held against the agent. */
export const MAX_FRAME_LATE_P99_MS = 20;
/** Scenarios from one `generate`. */
export const GENERATED = { usual: 8, max: 200 };
