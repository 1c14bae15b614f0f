import type { Limits } from '../../core/limits.ts';
import { isRecorded } from '../../core/plan.ts';
import { PROFILE_NAMES, PROFILES, type ProfiledLimit } from '../../core/profiles.ts';
import { quantile } from '../../core/quantile.ts';
import type { Finding, Metrics } from '../../core/results.ts';
import { formatSeconds, printable } from '../../core/text.ts';
import { TRANSPORTS } from '../../core/transports.ts';
import type { Utterance } from '../conversation.ts';
import type { Timeline } from '../timeline.ts';

const NOTABLE_DELAY_S = 0.01;

export type CheckFinding = Omit<Finding, 'check'>;

/** Judges one call, or all of a scenario's trials together. */
export type Check = (
  calls: readonly Timeline[],
  limits: Limits,
) => {
  metrics: Metrics;
  findings: CheckFinding[];
  /** Why something that the scenario asks for could not be checked. */
  unchecked?: string;
};

export interface Fault extends Omit<CheckFinding, 'verdict'> {
  /** A cause that the evidence points to. It is given in place of a profile, which would only hide it. */
  cause?: string;
}

/** A measured delay, the moment that it belongs to, and what to say if it is too long. */
export interface Delay extends Fault {
  valueS: number;
  /** How much of it Callback itself may have caused. */
  doubtS: number;
  /** Whether the agent never did what is timed, so that no limit is the right one. */
  unbounded?: boolean;
}

export function quantileOf(values: readonly number[], fraction: number): number | null {
  return quantile(values, fraction) ?? null;
}

/** Names the tightest profile under which these delays would pass, if choosing one can change the limit. */
function fittingProfile(
  delays: readonly Delay[],
  { plan }: Timeline,
  limit: ProfiledLimit,
): string | undefined {
  if (!plan.profiled_limits.includes(limit) || delays.some(({ unbounded }) => unbounded)) return undefined;
  const valuesS = delays.map(({ valueS }) => valueS);
  const name = PROFILE_NAMES.find((candidate) => PROFILES[candidate][limit] >= quantile(valuesS, 0.95)!);
  return (
    name && `If that is acceptable, \`run --profile ${name}\` allows ${formatSeconds(PROFILES[name][limit])}.`
  );
}

/** Said only where the transport's own delay is what takes a value over its limit. */
function transportShare(valueS: number, { plan }: Timeline, limitS: number): string | undefined {
  const { name, delay_s } = plan.transport;
  if (delay_s < NOTABLE_DELAY_S || valueS - delay_s > limitS) return undefined;
  return `That includes about ${formatSeconds(delay_s)} that ${TRANSPORTS[name].title} adds.`;
}

/** Pins each delay that is over the limit. They fail only if the p95 is over it through no fault of ours. */
export function judgeDelays(
  delays: readonly Delay[],
  calls: readonly Timeline[],
  limits: Limits,
  limit: ProfiledLimit,
): CheckFinding[] {
  const limitS = limits[limit];
  const charged = delays.map(({ valueS, doubtS }) => valueS - doubtS);
  const breached = (quantile(charged, 0.95) ?? 0) > limitS;
  const blur = calls.some(({ plan }) => isRecorded(plan))
    ? "be the caller's last word, which noise hides"
    : "come from Callback's side of the line";
  const profile = breached ? fittingProfile(delays, calls[0]!, limit) : undefined;
  return delays
    .filter(({ valueS }) => valueS > limitS)
    .map(({ call, at_s, end_s, valueS, doubtS, message, cause, usual_cause }) => {
      const stated = `${message} (limit ${formatSeconds(limitS)} at p95).`;
      if (valueS - doubtS <= limitS) {
        const ours = `Up to ${formatSeconds(doubtS)} of that may ${blur}.`;
        return { call, at_s, end_s, verdict: 'note', message: `${stated} ${ours}` };
      }
      const sentences = [stated, transportShare(valueS, calls[0]!, limitS), cause ?? profile].filter(Boolean);
      return {
        call,
        at_s,
        end_s,
        verdict: breached ? 'fail' : 'note',
        message: sentences.join(' '),
        usual_cause: cause ? undefined : usual_cause,
      };
    });
}

/** For faults that are counted: a call may have `allowed` of them. */
export function judgeCount(faults: readonly Fault[], allowed: number): CheckFinding[] {
  const verdict = faults.length > allowed ? 'fail' : 'note';
  return faults.map(({ cause, ...fault }) => ({
    ...fault,
    verdict,
    usual_cause: cause ? undefined : fault.usual_cause,
    message: withCause(`${fault.message} (limit ${allowed} a call).`, cause),
  }));
}

/** A check that counts faults in each call. Its metric is the worst call's count. */
export function countingCheck(
  metric: 'cut_offs' | 'spurious_replies' | 'repeats',
  faultsOf: (call: Timeline) => Omit<Fault, 'call'>[],
): Check {
  return (calls, limits) => {
    const faults = calls.map((call) => faultsOf(call).map((fault) => ({ call: call.plan.id, ...fault })));
    const counts = faults.map(({ length }) => length);
    return {
      metrics: { [metric]: quantileOf(counts, 1) },
      findings: faults.flatMap((inCall) => judgeCount(inCall, limits[metric])),
    };
  };
}

export function withCause(message: string, cause: string | undefined): string {
  return cause ? `${message} ${cause}` : message;
}

export function quoted(text: string): string {
  return text === '' ? 'a sound with no known words' : `"${printable(text, 60)}"`;
}

/** A sound of the caller's side, as a finding names it. */
export function nameOfSound({ kind, text }: Utterance): string {
  if (kind === 'cough') return `a wordless sound ${printable(text, 60)}`;
  return kind === 'side_talk' ? `the side talk ${quoted(text)}` : quoted(text);
}

/** `untilS` is the caller's last sound or key. */
export function whatWasAsked({ asides }: Timeline, { text, end_s }: Utterance, untilS: number): string {
  if (untilS <= end_s) return quoted(text);
  const aside = asides.find((sound) => sound.end_s === untilS);
  return aside ? `${quoted(text)} and ${nameOfSound(aside)}` : `the keys that followed ${quoted(text)}`;
}
