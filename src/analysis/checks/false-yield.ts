import { formatSeconds } from '../../core/text.ts';
import { type LandedReaction, landedOnly } from '../reaction.ts';
import type { Timeline } from '../timeline.ts';
import { WARM_UP, warmUpCause } from '../warm-up.ts';
import { type Check, type CheckFinding, judgeCount, nameOfSound, quantileOf, quoted } from './check.ts';

const MAX_PAUSE_S = 1;

const CAUSE = 'Any sound counts as an interruption, and a false one is not resumed.';

function fault({ utterance, outcome, pauseS = 0, doubtS }: LandedReaction): string | undefined {
  if (outcome === 'stopped') return 'never finished what it was saying';
  if (outcome === 'restarted') return 'started again from the beginning';
  // Only a backchannel is known for what it is from its first moment. Other sounds may be heard out.
  const allowedS = MAX_PAUSE_S + (utterance.kind === 'backchannel' ? 0 : utterance.end_s - utterance.start_s);
  const tooLong = outcome === 'resumed' && pauseS - doubtS > allowedS;
  return tooLong
    ? `went quiet for ${formatSeconds(pauseS)}, where ${Number(allowedS.toFixed(1))} s is allowed`
    : undefined;
}

function faultsOf({ plan, backchannels }: Timeline) {
  return landedOnly(backchannels).flatMap((reaction) => {
    const { utterance, stopS = 0 } = reaction;
    const what = fault(reaction);
    if (!what) return [];
    const message = `The agent stopped for ${nameOfSound(utterance)} and ${what}`;
    return [
      {
        call: plan.id,
        at_s: utterance.start_s,
        end_s: Math.max(stopS, utterance.end_s),
        message,
        usual_cause: CAUSE,
      },
    ];
  });
}

/** Talking through a backchannel that it could not hear shows nothing about an agent. */
function unheard(call: Timeline): CheckFinding[] {
  return landedOnly(call.backchannels)
    .filter(({ utterance, outcome }) => outcome === 'kept_talking' && warmUpCause(call, utterance))
    .map(({ utterance }) => ({
      call: call.plan.id,
      verdict: 'note',
      at_s: utterance.start_s,
      end_s: utterance.end_s,
      message: `The agent talked through ${quoted(utterance.text)}, but may not have heard it. ${WARM_UP}`,
    }));
}

export const falseYield: Check = (calls, limits) => {
  const faults = calls.filter((call) => landedOnly(call.backchannels).length > 0).map(faultsOf);
  const counts = faults.map(({ length }) => length);
  return {
    metrics: { false_yields: quantileOf(counts, 1) },
    findings: [
      ...faults.flatMap((inCall) => judgeCount(inCall, limits.false_yields)),
      ...calls.flatMap(unheard),
    ],
  };
};
