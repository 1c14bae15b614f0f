/** In the order of call.wav's channels. */
export const SIDES = ['caller', 'agent'] as const;
export type Side = (typeof SIDES)[number];

export const MIXED_REMEDY = 'Export the call with each side on a channel of its own, or as two mono files.';
