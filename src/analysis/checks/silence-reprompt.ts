import { formatSeconds } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Silence } from '../silences.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, type CheckFinding, quantileOf } from './check.ts';

function judgeSilence(call: Timeline, { fromS, quietS, checkedIn }: Silence, limitS: number): CheckFinding[] {
  const where = { call: call.plan.id, at_s: fromS, end_s: round3(fromS + quietS) };
  const [quiet, limit] = [formatSeconds(quietS), formatSeconds(limitS)];
  if (quietS - call.line.doubtS({ start_s: fromS, end_s: where.end_s }, 0) > limitS) {
    const what = checkedIn ? `took ${quiet} to check in` : `did not check in for ${quiet}`;
    return [
      {
        ...where,
        verdict: 'fail',
        message: `The caller went silent, and the agent ${what} (limit ${limit}).`,
      },
    ];
  }
  if (checkedIn) return [];
  const message = `The agent did not check in during ${quiet} of quiet, which is too short to test the ${limit} limit. Raise duration_s.`;
  return [{ ...where, verdict: 'note', message }];
}

export const silenceReprompt: Check = (calls, limits) => {
  const checkIns = calls.flatMap(({ quiets }) =>
    quiets.flatMap(({ checkedIn, quietS }) => (checkedIn ? quietS : [])),
  );
  return {
    metrics: { silence_reprompt_s: quantileOf(checkIns, 1) },
    findings: calls.flatMap((call) =>
      call.quiets.flatMap((quiet) => judgeSilence(call, quiet, limits.silence_reprompt_s)),
    ),
  };
};
