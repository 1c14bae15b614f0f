import { whyNotHeld } from '../analysis/load.ts';
import { CallbackError } from '../core/errors.ts';
import { callId } from '../core/plan.ts';
import type { Level, Stage } from '../core/results.ts';
import { plural } from '../core/text.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import type { Work } from './jobs.ts';
import type { RunOptions } from './run-options.ts';
import { type FinishedRun, openRun } from './run-record.ts';
import { Session } from './session.ts';

const USUAL_MAX = 16;
/** Calls that begin together also ask together, which real callers do not. So a level's dials take this long. */
const SPREAD_MS = 3000;

export interface Ramp {
  /** Calls at once, rising. */
  levels: number[];
  /** How many calls each of a level's lines places, one after another. */
  rounds: number;
  keepsGoing: boolean;
}

/** The levels asked for, or else 1, 2, 4 and so on up to the most. None is past a target's own limit. */
export function levelsFor({ jobs }: Work, asked: { levels?: readonly number[]; max?: number }): number[] {
  if (asked.levels && asked.max !== undefined)
    throw new CallbackError('--levels and --max both say how far to go.', 'Give only one.');
  const limits = jobs.flatMap(({ target }) => target.concurrency ?? []);
  const limit = Math.min(...limits);
  const most = asked.levels
    ? Math.max(...asked.levels)
    : (asked.max ?? (limits.length > 0 ? limit : USUAL_MAX));
  if (most > limit) {
    const { label } = jobs.find(({ target }) => target.concurrency === limit)!.target;
    throw new CallbackError(
      `The target "${label}" takes ${plural(limit, 'call')} at once, and this would place ${most}.`,
      'Raise its concurrency in callback.yaml, or ask for fewer.',
    );
  }
  const doubling = Array.from({ length: Math.ceil(Math.log2(most)) }, (_, power) => 2 ** power);
  return [...new Set(asked.levels ?? [...doubling, most])].sort((a, b) => a - b);
}

/** Every scenario gets the same number of calls, so that each level has the same mix. */
export function trialsAt(
  concurrency: number,
  scenarioCount: number,
  { rounds }: Pick<Ramp, 'rounds'>,
): number {
  return Math.ceil((concurrency * rounds) / scenarioCount);
}

/** A level's calls are scenarios of their own, so the limits apply to each level alone. */
function callsAt<Call extends { plan: Draft }>(
  concurrency: number,
  models: readonly Call[],
  ramp: Ramp,
): Call[] {
  return Array.from({ length: trialsAt(concurrency, models.length, ramp) }, (_, index) =>
    models.map((call) => {
      const [scenario, trial] = [`${call.plan.scenario}-at-${concurrency}`, index + 1];
      return { ...call, plan: { ...call.plan, scenario, trial, id: callId(scenario, trial) } };
    }),
  ).flat();
}

function isWorthGoingOn(level: Level, { keepsGoing }: Ramp): boolean {
  if (level.verdict === 'fail') return keepsGoing;
  return level.latency_p95_s !== null && !whyNotHeld(level, level.frame_late_p99_ms);
}

/**
 * Calls an agent with more and more calls at once. `work` has one call for each scenario. Nothing is placed again,
 * as a second try would meet another load.
 */
export async function load(work: Work, ramp: Ramp, options: RunOptions): Promise<FinishedRun> {
  const opened = await openRun({ notices: work.notices, planned: [] }, options);
  const { ledger, folder } = opened;
  const session = new Session(opened, work.jobs, options, Math.max(...ramp.levels));
  const announce = (concurrency: number, calls: readonly { plan: Draft }[]): Stage => {
    const plans = calls.map(({ plan }) => plan);
    const stage = { concurrency, peak: 0, scenarios: [...new Set(plans.map(({ scenario }) => scenario))] };
    ledger.addStage(stage, plans);
    return stage;
  };
  // Planned before anything can go wrong, so that a run that never dials still says why.
  const drafts = work.jobs.map(({ drafts: [plan] }) => ({ plan: plan! }));
  const first = announce(ramp.levels[0]!, callsAt(ramp.levels[0]!, drafts, ramp));
  return session.complete(async (models) => {
    for (const concurrency of ramp.levels) {
      const calls = callsAt(concurrency, models, ramp);
      const stage = concurrency === first.concurrency ? first : announce(concurrency, calls);
      await folder.writeResults(ledger.results(false));
      await session.place(calls, {
        concurrencyOf: () => concurrency,
        gapMs: SPREAD_MS / concurrency,
        onDial: (liveCount) => {
          stage.peak = Math.max(stage.peak, liveCount);
        },
      });
      const level = ledger.results(false).load!.levels.at(-1)!;
      options.observer.levelFinished(level);
      if (!isWorthGoingOn(level, ramp) || session.signal.aborted) return;
    }
  });
}
