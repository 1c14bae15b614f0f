import type { Stretch } from '../../core/heard.ts';
import { lengthS } from '../../core/spans.ts';
import { isAcknowledgement, isFiller } from '../../core/stock-phrases.ts';
import { formatSeconds, words } from '../../core/text.ts';
import { ANSWER_LEAD_S } from '../../core/turns.ts';
import type { Utterance } from '../conversation.ts';
import type { Timeline } from '../timeline.ts';
import { countingCheck, type Fault, quoted } from './check.ts';

/** An agent's own "mm-hmm" does not take the floor. */
const LONGEST_ACKNOWLEDGEMENT_S = 0.7;
const FLOOR_TAKING_WORDS = 3;
/** A reply comes this soon after the pause that set it off. */
const REACTION_S = 2.5;
const MISLEADING_HOLE_S = 0.2;
const CAUSE = 'Its end of turn is a fixed, short silence. Lengthen it, or let the words so far decide.';

function onlyAcknowledges(speech: Stretch): boolean {
  const isShort = lengthS(speech) <= LONGEST_ACKNOWLEDGEMENT_S && speech.ending === 'faded';
  return isShort && (words(speech.text).length < FLOOR_TAKING_WORDS || isAcknowledgement(speech.text));
}

function cutOffIn(call: Timeline, prompt: Utterance): Omit<Fault, 'call'>[] {
  const { stretches, line, plan } = call;
  const pauses = prompt.voiced
    .slice(1)
    .map((next, i) => ({ start_s: prompt.voiced[i]!.end_s, end_s: next.start_s }));
  const before = stretches.findLast(({ start_s }) => start_s < (pauses[0]?.start_s ?? 0));
  // Speech that was under way, or promised, is not set off by a pause.
  if (before && (before.end_s > prompt.start_s || isFiller(before.text))) return [];
  const isMeant = plan.script[(prompt.line ?? 0) - 1]?.pauses !== undefined;

  for (const speech of stretches) {
    const pause = pauses.findLast(({ start_s }) => start_s < speech.start_s);
    if (!pause || speech.start_s >= Math.max(prompt.end_s - ANSWER_LEAD_S, pause.end_s)) continue;
    const pauseS = pause.end_s - pause.start_s;
    const wasMisled =
      line.longestHoleS({ start_s: prompt.start_s, end_s: speech.start_s }) >= MISLEADING_HOLE_S;
    // An agent may take a full stop for the end of a turn, unless the scenario put it there to see.
    const recent = pauses.filter(
      ({ start_s, end_s }) => start_s < speech.start_s && end_s > speech.start_s - REACTION_S,
    );
    const isFair = !isMeant && recent.some((one) => lengthS(one) >= plan.same_turn_pause_s);
    if (
      onlyAcknowledges(speech) ||
      wasMisled ||
      isFair ||
      speech.start_s - pause.start_s > REACTION_S + pauseS
    )
      continue;
    const message = `The agent took a pause of ${formatSeconds(pauseS)} in ${quoted(prompt.text)} for the end of it, and began to speak`;
    return [{ at_s: speech.start_s, end_s: prompt.end_s, message, usual_cause: CAUSE }];
  }
  return [];
}

/** Only a line that had the floor counts. Over a cut-in, or before any greeting, the speech may be an older reply. */
export const cutOffCaller = countingCheck('cut_offs', (call) => {
  const firstSoundS = call.stretches[0]?.start_s ?? 0;
  return call.prompts
    .filter(({ line, kind, end_s }) => line !== undefined && kind !== 'barge_in' && firstSoundS < end_s)
    .filter(({ start_s }) => firstSoundS < start_s || !call.plan.speaks_first)
    .flatMap((prompt) => cutOffIn(call, prompt));
});
