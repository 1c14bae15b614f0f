import { isFarewell, plural } from '../../core/text.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, quoted } from './check.ts';

/** Why it was fair for the agent to hang up where it did, if it was. */
function excuseFor({ plan, quiets, stretches, durationS, unsaidLines }: Timeline): string | undefined {
  if (quiets.some(({ event, checkedIn }) => checkedIn && event.end_s >= durationS)) {
    return 'it had checked in on the silent caller';
  }
  const lastLine = plan.script.at(-1)!;
  const onlyGoodbyeLeft = unsaidLines === 1 && isFarewell(lastLine.say ?? lastLine.text ?? '');
  return onlyGoodbyeLeft && isFarewell(stretches.at(-1)?.text ?? '') ? 'it had said goodbye' : undefined;
}

function whatWasLeft({ prompts, stretches, unsaidLines }: Timeline): string | undefined {
  if (unsaidLines > 0) return `with ${plural(unsaidLines, 'line')} of the script still to come`;
  const last = prompts.findLast(({ line }) => line !== undefined);
  if (!last || isFarewell(last.text)) return undefined;
  if (!last.finished) return `while the caller was saying ${quoted(last.text)}`;
  return stretches.some(({ end_s }) => end_s > last.end_s)
    ? undefined
    : `without answering ${quoted(last.text)}`;
}

function findingsOf(call: Timeline): CheckFinding[] {
  const left = call.ended.reason === 'agent_hangup' ? whatWasLeft(call) : undefined;
  if (!left) return [];
  const excuse = excuseFor(call);
  const message = excuse
    ? `The agent hung up ${left}, but ${excuse}.`
    : `The agent hung up in mid-call, ${left}.`;
  return [
    {
      call: call.plan.id,
      verdict: excuse ? 'note' : 'fail',
      at_s: call.durationS,
      end_s: call.durationS,
      message,
    },
  ];
}

export const earlyHangup: Check = (calls) => ({ metrics: {}, findings: calls.flatMap(findingsOf) });
