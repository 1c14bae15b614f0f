import { CallbackError, type Problem } from '../core/errors.ts';
import { limitsSchema, type Thresholds } from '../core/limits.ts';
import { isControl, isRecorded, type Plan } from '../core/plan.ts';
import type { Results } from '../core/results.ts';
import { type ChosenLimits, chooseLimits, isAboutLimits, stillLoosens } from '../scenario/choose-limits.ts';
import { ownScenarioPaths, refuseProblems } from '../scenario/open-project.ts';
import type { Project } from '../scenario/project.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { configuredTarget } from '../scenario/targets.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Runs } from '../store/runs.ts';
import { noteMissingAudio } from './follow-up.ts';
import { Jury } from './jury.ts';
import { lastingNotices } from './notices.ts';
import { type Analysis, STATE_LEFT_OUT } from './recorded/analyze.ts';
import { Recordings } from './recordings.ts';
import type { RunOptions } from './run-options.ts';
import { closeRun, type FinishedRun, openRun } from './run-record.ts';
import { checksNotAtHand, eachCall, storedCallIds, storedRecord } from './stored-calls.ts';

type Wishes = Pick<Analysis, 'profile' | 'standard' | 'isSilent'>;

/** What a call's scenario had set itself. The rest came from a profile. */
function writtenIn({ limits, profiled_limits }: Plan): Thresholds {
  const followsYield = limits.talk_over_grace_s === limits.time_to_yield_p95_s;
  const unset = [...profiled_limits, ...(followsYield ? ['talk_over_grace_s'] : [])];
  return { ...limits, ...Object.fromEntries(unset.map((limit) => [limit, undefined])) };
}

function limitsToday(
  plan: Plan,
  scenario: Scenario | undefined,
  wishes: Wishes,
  project: Project,
): ChosenLimits {
  const written = wishes.standard ?? scenario?.expect;
  const profile =
    wishes.profile ??
    written?.profile ??
    configuredTarget(plan.agent, project)?.profile ??
    project.config.profile;
  return chooseLimits(written?.thresholds ?? writtenIn(plan), project.env, profile);
}

function scenariosOf(saved: Results, project: Project): Map<string, Scenario> {
  const problems: Problem[] = [];
  const ids = new Set(saved.calls.filter((call) => !isRecorded(call)).map(({ scenario }) => scenario));
  const scenarios =
    ids.size > 0
      ? loadScenarios(ownScenarioPaths(project), project, problems, { selects: (id) => ids.has(id) })
      : [];
  refuseProblems(problems);
  return new Map(scenarios.map((scenario) => [scenario.id, scenario]));
}

function noticesFor(
  saved: Results,
  chosen: readonly ChosenLimits[],
  { standard }: Wishes,
  { plugins }: RunOptions,
): string[] {
  const lost = checksNotAtHand(saved, plugins);
  return [
    `These are the calls of run ${saved.run_id}, judged again.`,
    ...chosen.flatMap(({ notices }) => notices),
    ...lastingNotices(saved.notices).filter(
      (notice) => !isAboutLimits(notice) || chosen.some((one) => stillLoosens(notice, one)),
    ),
    ...(lost.length > 0
      ? [`Your own checks are not at hand, so these were left out: ${lost.join(', ')}.`]
      : []),
    ...(standard?.hadState ? [STATE_LEFT_OUT] : []),
  ];
}

/** Copies a run's calls into a new run, and judges them there under today's limits. The old run stays as it was. */
export async function rejudge(given: RunFolder, wishes: Wishes, options: RunOptions): Promise<FinishedRun> {
  const { project, signal, observer } = options;
  const saved = await given.readResults();
  if (saved.hunt)
    throw new CallbackError(
      `The run ${saved.run_id} is a hunt, in which many calls are meant to fail.`,
      'Run the scenarios in its found/ folder instead.',
    );
  const scenarios = scenariosOf(saved, project);
  const plans = new Map<string, Plan>();
  const chosen = new Map<string, ChosenLimits>();
  for (const id of storedCallIds(given, saved)) {
    const plan = await given.readPlan(id);
    const today =
      chosen.get(plan.scenario) ?? limitsToday(plan, scenarios.get(plan.scenario), wishes, project);
    chosen.set(plan.scenario, today);
    const expect = isControl(id) ? plan.expect : { ...plan.expect, ...wishes.standard?.words };
    plans.set(id, { ...plan, expect, limits: today.limits, profiled_limits: today.profiled });
  }
  const planned = saved.calls.map((call) => ({
    ...call,
    limits: chosen.get(call.scenario)?.limits ?? limitsSchema.parse({}),
  }));
  const notices = noticesFor(saved, [...chosen.values()], wishes, options);
  const jury = new Jury(options);
  if (wishes.standard) await jury.prepare([...plans.values()]);
  const run = await openRun(
    { planned, notices, yardstick: await given.readYardstick(), shard: saved.shard },
    options,
  );
  const { folder, ledger } = run;
  // --out may name the old run's folder, which has then been moved.
  const source = folder.path === given.path ? await new Runs(project.runsDir).find(saved.run_id) : given;
  await source.copyExtrasTo(folder);
  await eachCall([...plans.keys()], (id) => source.copyCallTo(folder, id));

  const recordings = new Recordings({ env: project.env, signal, onDownload: observer.download }, plans.size);
  try {
    for (const call of planned) if (!plans.has(call.id) && call.reason) ledger.excuse(call, call.reason);
    for (const level of saved.load?.levels ?? []) ledger.addStage(level);
    await eachCall([...plans.keys()], async (id) => {
      signal.throwIfAborted();
      const stored = { ...(await storedRecord(folder, id, recordings)), plan: plans.get(id)! };
      const worded = await recordings.withWords(folder, stored);
      const record = wishes.standard
        ? await jury.withOpinion(folder, await recordings.withReadings(folder, worded))
        : worded;
      await folder.writeRecord(record);
      if (!isControl(id) && !wishes.isSilent) await recordings.ensureMedia(folder, id);
      ledger.add(record);
    });
  } finally {
    await recordings.close();
  }
  noteMissingAudio(run);
  ledger.notice(options.models.spending.summary);
  return closeRun(folder, ledger.results(true));
}
