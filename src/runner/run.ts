import { improvises } from '../core/plan.ts';
import type { Target } from '../core/target.ts';
import { plural } from '../core/text.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import { concurrencyOf } from './concurrency.ts';
import type { Work } from './jobs.ts';
import { Jury } from './jury.ts';
import type { Ledger } from './ledger.ts';
import type { ReadyCall } from './rig.ts';
import type { RunOptions } from './run-options.ts';
import { type FinishedRun, openRun } from './run-record.ts';
import { Session } from './session.ts';
import type { Pace } from './switchboard.ts';

/** Time for an agent that takes one call at a time to notice that the last has ended. */
const RECOVERY_MS = 500;
const ONE_AT_A_TIME = 'The agent turned some calls away as busy, so they were placed again, one at a time.';
const NOTABLE_WAIT_MS = 5000;
const NAMED_CALLS = 5;

export function limitNotices({ jobs }: Work, asked = 0): string[] {
  return jobs
    .filter(({ target }) => target.concurrency !== undefined && target.concurrency < asked)
    .map(
      ({ target: { label, concurrency } }) =>
        `The target "${label}" takes ${plural(concurrency!, 'call')} at once, so it got no more than that.`,
    );
}

/** Calls that the agent turns away as busy are placed again. */
export async function placeAll(
  session: Session,
  ledger: Ledger,
  calls: ReadyCall[],
  pace: Pace,
): Promise<void> {
  if (calls.length === 0) return;
  const turnedAway = await session.place(calls, { ...pace, returnsBusy: true });
  if (turnedAway.length === 0) return;
  ledger.notice(ONE_AT_A_TIME);
  await session.place(turnedAway, { concurrencyOf: () => 1, restMs: RECOVERY_MS });
}

/** A failure that was seen while Callback itself was late proves nothing, so it gets one more try, with more room. */
async function placeSpoiledAgain(
  session: Session,
  ledger: Ledger,
  calls: ReadyCall[],
  pace: Pace,
): Promise<void> {
  const ids = ledger.spoiledIds();
  const spoiled = calls.filter(({ plan }) => ids.has(plan.id));
  if (spoiled.length === 0 || session.signal.aborted) return;
  const saving = spoiled.filter(({ plan }) => plan.expect.state).map(({ connection }) => connection);
  for (const connection of new Set(saving)) await connection.startOver();
  const names = spoiled.slice(0, NAMED_CALLS).map(({ plan }) => plan.id);
  const more = spoiled.length > NAMED_CALLS ? ` and ${spoiled.length - NAMED_CALLS} more` : '';
  ledger.notice(`Placed again, as Callback itself was late the first time: ${names.join(', ')}${more}.`);
  const halved = (target: Target): number =>
    Math.ceil(Math.min(pace.concurrencyOf(target), calls.length) / 2);
  await session.place(spoiled, { concurrencyOf: halved, restMs: RECOVERY_MS });
}

/** Throws if the calls need a model that cannot be asked. */
export async function prepareModels(planned: readonly Draft[], options: RunOptions): Promise<void> {
  const persona = planned.find(improvises);
  if (persona) {
    options.models.require('llm', `The persona of "${persona.scenario}"`);
    await options.models.open('llm');
  }
  await new Jury(options).prepare(planned);
}

/** Places the calls, judges them and writes the run folder. A fault on the way ends as `not_run`, not as a throw. */
export async function run(work: Work, options: RunOptions): Promise<FinishedRun> {
  const planned = work.jobs.flatMap(({ drafts }) => drafts);
  await prepareModels(planned, options);
  const notices = [...work.notices, ...limitNotices(work, options.concurrency)];
  const opened = await openRun({ ...work, notices, planned }, options);
  const { ledger } = opened;
  const wishes = { asked: options.concurrency, configured: options.project.config.concurrency };
  const pace: Pace = { concurrencyOf: (target) => concurrencyOf(target, wishes) };
  const session = new Session(opened, work.jobs, options);
  return session.complete(async (calls) => {
    await placeAll(session, ledger, calls, pace);
    await placeSpoiledAgain(session, ledger, calls, pace);
    const byScenario = new Map(calls.map((call) => [call.plan.scenario, call]));
    const controls = ledger.controlPlans().map((plan) => ({ ...byScenario.get(plan.scenario)!, plan }));
    await placeAll(session, ledger, controls, pace);
    const { heldBackAt, waitedMs } = session.switchboard;
    if (waitedMs > NOTABLE_WAIT_MS)
      ledger.notice(
        `Dialling waited ${Math.round(waitedMs / 1000)} s in all for this machine to keep time again, with up to ${heldBackAt} calls at once.`,
      );
  });
}
