// Shared by the schemas and the command line, which must start without loading them.
export const MAX_TRIALS = 1000;
export const MAX_CONCURRENCY = 500;
export const WIRE_RATE_HZ = { min: 8000, max: 48_000 };
