import type { Check } from './check.ts';
import { deadAir } from './dead-air.ts';
import { earlyHangup } from './early-hangup.ts';
import { falseYield } from './false-yield.ts';
import { responseLatency } from './response-latency.ts';
import { silenceReprompt } from './silence-reprompt.ts';
import { talkOver } from './talk-over.ts';
import { timeToYield } from './time-to-yield.ts';

/** Findings are listed in this order: what a caller would mind most comes first. */
export const CHECKS: Record<string, Check> = {
  time_to_yield: timeToYield,
  talk_over: talkOver,
  dead_air: deadAir,
  early_hangup: earlyHangup,
  false_yield: falseYield,
  silence_reprompt: silenceReprompt,
  response_latency: responseLatency,
};
