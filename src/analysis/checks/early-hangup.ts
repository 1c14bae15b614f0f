import { isClosing, isFarewell, isTransfer } from '../../core/stock-phrases.ts';
import { formatSeconds, plural } from '../../core/text.ts';
import { answerKind } from '../../core/turns.ts';
import { textOf } from '../conversation.ts';
import { usuallyEndsAbruptly } from '../cut-evidence.ts';
import { landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, quoted } from './check.ts';

/** Less is the lead of a paced agent. */
const MIN_UNPLAYED_S = 0.25;
const IN_A_WORD = { beforeEndS: 0.5, underVoiceDb: 13 };
const CAUSE =
  'It hangs up once its audio is sent, not once it has played. Wait for a mark, or for its length.';

/** Why it was fair for the agent to hang up where it did, if it was. */
function excuseFor({
  plan,
  quiets,
  prompts,
  stretches,
  durationS,
  unsaidLines,
  dueLines,
}: Timeline): string | undefined {
  if (quiets.some(({ event, checkedIn }) => checkedIn && event.end_s >= durationS)) {
    return 'it had checked in on the silent caller';
  }
  const asked = prompts.findLast(({ line }) => line !== undefined);
  const answer = textOf(stretches.filter(({ start_s }) => start_s > (asked?.start_s ?? 0)));
  const wantedPerson =
    asked?.kind === 'ask_for_human' || /\b(person|human|operator|representative)\b/i.test(asked?.text ?? '');
  if (wantedPerson && isTransfer(answer)) return 'it had said that it was passing the caller on';
  const lastLine = plan.script[dueLines.at(-1)! - 1]!;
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

/** How the agent's last words were lost to the caller, if they were. */
function lostWords(call: Timeline): string | undefined {
  const { ended, stretches, quality, durationS, line } = call;
  const { unplayed_speech_s: unplayedS = 0, last_sent_db: lastSentDb = 0 } = ended;
  const last = stretches.at(-1);
  const oursS = line.doubtS({ start_s: last?.start_s ?? 0, end_s: durationS }, 0);
  if (unplayedS - oursS >= MIN_UNPLAYED_S) {
    return `with ${formatSeconds(unplayedS)} of its speech yet to play, which a caller never hears`;
  }
  if (!last || !quality || last.ending !== 'abrupt' || isFarewell(last.text)) return undefined;
  // A track has no queue to look into, so there the words must show it.
  const hasQueue = call.plan.transport.name !== 'livekit';
  const wasInWord = hasQueue
    ? lastSentDb > quality.voice_db - IN_A_WORD.underVoiceDb
    : !/[.?!]$/.test(last.text);
  const isAtEnd = durationS - last.end_s < IN_A_WORD.beforeEndS;
  const isShown = wasInWord && isAtEnd && stretches.length > 1 && !usuallyEndsAbruptly(call);
  return isShown ? `in the middle of ${quoted(last.text)}` : undefined;
}

function findingsOf(call: Timeline): CheckFinding[] {
  if (call.ended.reason !== 'agent_hangup') return [];
  const where = { call: call.plan.id, at_s: call.durationS, end_s: call.durationS };
  const [lost, left, excuse] = [lostWords(call), whatWasLeft(call), excuseFor(call)];
  const findings: CheckFinding[] = [];
  if (left && excuse)
    findings.push({ ...where, verdict: 'note', message: `The agent hung up ${left}, but ${excuse}.` });
  else if (left)
    findings.push({ ...where, verdict: 'fail', message: `The agent hung up in mid-call, ${left}.` });
  if (lost)
    findings.push({ ...where, verdict: 'fail', message: `The agent hung up ${lost}.`, usual_cause: CAUSE });
  return findings;
}

export const earlyHangup: Check = (calls) => ({ metrics: {}, findings: calls.flatMap(findingsOf) });
