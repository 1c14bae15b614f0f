import { audioDamage } from './audio-damage.ts';
import { caller } from './caller.ts';
import type { Check } from './check.ts';
import { cutOffCaller } from './cut-off-caller.ts';
import { deadAir } from './dead-air.ts';
import { earlyHangup } from './early-hangup.ts';
import { fact } from './fact.ts';
import { falseYield } from './false-yield.ts';
import { judge } from './judge.ts';
import { latencyCreep } from './latency-creep.ts';
import { repeatedSpeech } from './repeated-speech.ts';
import { responseLatency } from './response-latency.ts';
import { silenceReprompt } from './silence-reprompt.ts';
import { spuriousReply } from './spurious-reply.ts';
import { state } from './state.ts';
import { talkOver } from './talk-over.ts';
import { timeToYield } from './time-to-yield.ts';
import { mustNot, mustSay } from './wording.ts';

export type Checks = Record<string, Check>;

/** Findings are listed in this order: what a caller would mind most comes first. */
export const CHECKS: Checks = {
  time_to_yield: timeToYield,
  talk_over: talkOver,
  cut_off_caller: cutOffCaller,
  dead_air: deadAir,
  early_hangup: earlyHangup,
  state,
  fact,
  must_not: mustNot,
  must_say: mustSay,
  judge,
  caller,
  audio_damage: audioDamage,
  spurious_reply: spuriousReply,
  repeated_speech: repeatedSpeech,
  false_yield: falseYield,
  silence_reprompt: silenceReprompt,
  response_latency: responseLatency,
  latency_creep: latencyCreep,
};

/** Those that go by what was said, and not by how it sounded. */
export const CONTENT_CHECKS = ['state', 'fact', 'must_not', 'must_say', 'judge', 'caller'];
export const AUDIO_CHECKS = Object.keys(CHECKS).filter((name) => !CONTENT_CHECKS.includes(name));
