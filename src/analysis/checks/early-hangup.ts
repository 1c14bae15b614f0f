import { formatSeconds, isClosing, isFarewell, plural } from '../../core/text.ts';
import { answerKind } from '../../core/turns.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, quoted } from './check.ts';

/** Less is the lead of a paced agent. */
const MIN_UNPLAYED_S = 0.25;

/** Why it was fair for the agent to hang up where it did, if it was. */
function excuseFor({ plan, quiets, stretches, durationS, unsaidLines }: Timeline): string | undefined {
  if (quiets.some(({ event, checkedIn }) => checkedIn && event.end_s >= durationS)) {
    return 'it had checked in on the silent caller';
  }
  const lastLine = plan.script.at(-1)!;
  const onlyGoodbyeLeft = unsaidLines === 1 && isClosing(lastLine.say ?? lastLine.text ?? '');
  return onlyGoodbyeLeft && isFarewell(stretches.at(-1)?.text ?? '') ? 'it had said goodbye' : undefined;
}

function whatWasLeft({ prompts, stretches, unsaidLines, bargeIns }: Timeline): string | undefined {
  if (unsaidLines > 0) return `with ${plural(unsaidLines, 'line')} of the script still to come`;
  const lastLine = prompts.findLast(({ line }) => line !== undefined);
  if (!lastLine || isClosing(lastLine.text)) return undefined;
  // An agent that has said goodbye owes no answer to a barge-in.
  const owed = isFarewell(stretches.at(-1)?.text ?? '') ? [] : landedOnly(bargeIns);
  const last = owed.findLast(({ utterance }) => utterance.start_s > lastLine.start_s)?.utterance ?? lastLine;
  if (!last.finished) return `while the caller was saying ${quoted(last.text)}`;
  const answered = stretches.some((stretch) => answerKind(last, stretch) !== 'none');
  return answered ? undefined : `without answering ${quoted(last.text)}`;
}

function findingsOf(call: Timeline): CheckFinding[] {
  const { reason, unplayed_s } = call.ended;
  if (reason !== 'agent_hangup') return [];
  const where = { call: call.plan.id, at_s: call.durationS, end_s: call.durationS };
  const unplayed = `It closed with ${formatSeconds(unplayed_s)} of its audio yet to play, which a caller never hears.`;
  const dropped = unplayed_s >= MIN_UNPLAYED_S ? [unplayed] : [];
  const left = whatWasLeft(call);
  if (!left) return dropped.map((message) => ({ ...where, verdict: 'note', message }));
  const excuse = excuseFor(call);
  const what = excuse
    ? `The agent hung up ${left}, but ${excuse}.`
    : `The agent hung up in mid-call, ${left}.`;
  return [{ ...where, verdict: excuse ? 'note' : 'fail', message: [what, ...dropped].join(' ') }];
}

export const earlyHangup: Check = (calls) => ({ metrics: {}, findings: calls.flatMap(findingsOf) });
