import { formatSeconds } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import { trendOf } from '../statistics/trend.ts';
import type { Timeline } from '../timeline.ts';
import { type Check, quantileOf } from './check.ts';

const MIN_REPLIES = 6;
/** An agent whose delays only vary shows so steady a rise in fewer calls than this. */
const BY_CHANCE = 0.005;
const CAUSE = "The model's context or an audio queue grows with every turn.";

function creepOf({ plan, replies }: Timeline, limitS: number) {
  const latenciesS = replies.map(({ latencyS, doubtS }) => Math.max(0, latencyS - doubtS));
  const { rise: riseS, chance } = trendOf(latenciesS);
  const half = Math.floor(latenciesS.length / 2);
  // A step fits a line badly, but leaves one half well clear of the other. A slow turn or two at the end, as
  // for a tool, does not.
  const clearanceS = Math.min(...latenciesS.slice(-half)) - Math.max(...latenciesS.slice(0, half));
  const isStep = clearanceS >= limitS && chance < 4 * BY_CHANCE;
  const [first, last] = [replies[0]!, replies.at(-1)!];
  return {
    riseS: round3(riseS),
    isSure: riseS >= limitS && (chance < BY_CHANCE || isStep),
    finding: {
      call: plan.id,
      at_s: last.fromS,
      end_s: round3(last.fromS + last.latencyS),
      message: `The agent's replies slowed by ${formatSeconds(riseS)} over ${replies.length} turns, from ${formatSeconds(first.latencyS)} to ${formatSeconds(last.latencyS)} (limit ${formatSeconds(limitS)}).`,
      usual_cause: CAUSE,
    },
  };
}

/** Among many trials one can rise by chance, so it takes half of them. */
export const latencyCreep: Check = (calls, { latency_creep_s: limitS }) => {
  const creeps = calls
    .filter(({ replies }) => replies.length >= MIN_REPLIES)
    .map((call) => creepOf(call, limitS));
  const sure = creeps.filter(({ isSure }) => isSure);
  const verdict = sure.length >= creeps.length / 2 ? 'fail' : 'note';
  return {
    metrics: {
      latency_creep_s: quantileOf(
        creeps.map(({ riseS }) => riseS),
        0.5,
      ),
    },
    findings: sure.map(({ finding }) => ({ ...finding, verdict })),
  };
};
