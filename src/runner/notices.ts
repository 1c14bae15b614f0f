import { LEFT_OUT_CHECKS } from '../analysis/suspects.ts';
import type { CallRecord } from '../core/heard.ts';
import { type Carriage, isControl } from '../core/plan.ts';
import type { CallResult, Shard } from '../core/results.ts';
import { formatMilliseconds } from '../core/text.ts';
import { SPENDING_NOTICE } from '../llm/spending.ts';
import { AUDIO_LATER } from '../report/wording.ts';

const LEFT_OUT = 'To keep up, ';
const SHARD = 'This is shard ';
const CONTROL = 'An extra, undisturbed call ';

/** Raw PCM adds nothing worth a line, and what a recorder or a user's own transport adds is not known. */
function delayNotice({ name, delay_s, calibrated_at }: Carriage): string[] {
  if (['websocket', 'custom', 'recording'].includes(name)) return [];
  const source = calibrated_at
    ? `as calibrated on ${calibrated_at.slice(0, 10)}`
    : 'its usual figure on loopback; `callback calibrate` measures it here';
  return [
    `Times include the ${name} transport's own delay of about ${formatMilliseconds(delay_s)} (${source}).`,
  ];
}

function leftOutNotice(calls: readonly CallResult[]): string[] {
  const count = calls.filter(({ left_out }) => left_out).length;
  if (count === 0) return [];
  const what = `${count} of ${calls.length} calls ${count === 1 ? 'was' : 'were'} transcribed only around suspected findings`;
  return [
    `${LEFT_OUT}${what}, so ${LEFT_OUT_CHECKS.join(' and ')} were left out of the rest of them. \`callback analyze\` on this run makes every check.`,
  ];
}

/** What follows from a run's calls, and so is worked out anew whenever they are judged. */
export function noticesAbout(
  records: readonly CallRecord[],
  calls: readonly CallResult[],
  shard: Shard | undefined,
): string[] {
  const controls = records.filter(({ plan }) => isControl(plan.id));
  return [
    ...controls.map(
      ({ plan }) => `${CONTROL}(${plan.id}) was placed to hear what the agent does when it is left alone.`,
    ),
    ...records.filter(({ heard }) => heard.audible).flatMap(({ plan }) => delayNotice(plan.transport)),
    ...leftOutNotice(calls),
    ...(shard
      ? [`${SHARD}${shard.index}/${shard.count}. \`callback merge\` gives the whole run's verdict.`]
      : []),
  ];
}

/** The notices of a stored run that still hold when its calls are judged again. */
export function lastingNotices(notices: readonly string[]): string[] {
  const passing = [LEFT_OUT, SHARD, CONTROL, AUDIO_LATER, SPENDING_NOTICE];
  return notices.filter((notice) => !passing.some((opening) => notice.startsWith(opening)));
}
