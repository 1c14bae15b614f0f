/** Silero's memory is two vectors of this size for each stream. */
export const STATE_SIZE = 128;
export const QUIET_PROBABILITY = 0.1;

/** The waiting windows of many live streams, in the order that they came. One model run serves a window from each. */
export interface VadBatch {
  modelPath: string;
  /** The stream of each window. */
  ids: number[];
  /** The windows, end to end. */
  samples: Int16Array;
  /** Streams whose state can be dropped. */
  closed: number[];
}
