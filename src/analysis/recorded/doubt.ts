import type { Finding } from '../../core/results.ts';
import type { Utterance } from '../conversation.ts';
import type { Timeline } from '../timeline.ts';

const WHY =
  "The recording does not show for sure what the caller's sound was, or that it asked for an answer.";

export function hasDoubt({ caller }: Timeline): boolean {
  return caller.some(({ in_doubt }) => in_doubt);
}

/** A call without all that rests on a guess about one of the caller's sounds. */
export function surePartOf(call: Timeline): Timeline {
  const isSure = ({ in_doubt }: Utterance): boolean => !in_doubt;
  return {
    ...call,
    prompts: call.prompts.map((prompt) => (isSure(prompt) ? prompt : { ...prompt, voiced: [] })),
    replies: call.replies.filter(({ prompt }) => isSure(prompt)),
    deadAir: call.deadAir.filter(({ prompt }) => isSure(prompt)),
    bargeIns: call.bargeIns.filter(({ utterance }) => isSure(utterance)),
    backchannels: call.backchannels.filter(({ utterance }) => isSure(utterance)),
    staleSpeech: call.staleSpeech.filter(({ bargeIn }) => isSure(bargeIn)),
  };
}

/** The failures that only a guess would add, for a person to listen to. */
export function doubtfulFindings(guessed: readonly Finding[], sure: readonly Finding[]): Finding[] {
  const keyOf = ({ call, check, at_s }: Finding): string => `${call} ${check} ${at_s}`;
  const known = new Set(sure.map(keyOf));
  return guessed
    .filter((finding) => finding.verdict === 'fail' && !known.has(keyOf(finding)))
    .map((finding) => ({
      ...finding,
      verdict: 'review',
      message: `${finding.message} ${WHY}`,
      usual_cause: undefined,
    }));
}
