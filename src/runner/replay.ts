import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Comparison, compareCalls } from '../analysis/compare-calls.ts';
import { CallbackError } from '../core/errors.ts';
import type { Clip, Plan } from '../core/plan.ts';
import { isRedacted } from '../core/secrets.ts';
import { isAgentUrl, needsUrlAgain, type Target } from '../core/target.ts';
import { nearMiss } from '../core/text.ts';
import { isAboutLimits } from '../scenario/choose-limits.ts';
import { howCalled } from '../scenario/plan-calls.ts';
import type { Project } from '../scenario/project.ts';
import { loadScenarios } from '../scenario/scenarios.ts';
import { type StateSource, stateSourceOf } from '../scenario/state-source.ts';
import { type Agent, type DialFlags, refuseUnusedFlags, resolveTarget } from '../scenario/targets.ts';
import { Calibrations } from '../store/calibrations.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Runs } from '../store/runs.ts';
import { run } from './run.ts';
import type { RunOptions } from './run-options.ts';
import type { FinishedRun } from './run-record.ts';

export interface ReplayRequest extends DialFlags {
  callId: string;
  /** A run's id or folder. Without it, the latest run that has the call. */
  run?: string;
  agent?: Agent;
}

export interface FinishedReplay extends FinishedRun {
  originalRunId: string;
  /** Absent if the replay could not be placed. */
  comparison?: Comparison;
}

async function findCall(runs: Runs, { callId, run: wanted }: ReplayRequest): Promise<RunFolder> {
  const candidates = wanted === undefined ? runs.newestFirst() : [await runs.find(wanted)];
  let newest: RunFolder | undefined;
  let neverConnected: RunFolder | undefined;
  for await (const folder of candidates) {
    newest ??= folder;
    if (folder.has(callId, 'recording')) return folder;
    if (folder.has(callId, 'plan')) neverConnected ??= folder;
  }
  if (neverConnected) return neverConnected;
  const ids =
    (await newest?.readResults())?.calls.map(({ id }) => id).filter((id) => newest?.has(id, 'plan')) ?? [];
  const near = nearMiss(`${callId.replace(/--t\d+$/, '')}--t1`, ids);
  const remedy = near
    ? `Did you mean "${near}"?`
    : 'A call id looks like "my-scenario--t1". Name its run with --run.';
  throw new CallbackError(
    `There is no saved call "${callId}" in ${wanted ?? 'any run of this project'}.`,
    remedy,
  );
}

/** A run folder may come from anywhere, so it can name a target but never a command or a secret. */
function targetFor(plan: Plan, request: ReplayRequest, project: Project): Target {
  const { agent = plan.agent } = request;
  const { name: savedName } = plan.transport;
  if (savedName === 'recording') {
    const remedy = '`callback import` makes a scenario of its recording, which can be run.';
    throw new CallbackError(`Callback did not place ${plan.id}, so it cannot place it again.`, remedy);
  }
  if (savedName === 'text')
    throw new CallbackError(
      `${plan.id} was a call in text, with no audio to replay.`,
      'Run its scenario again with --text.',
    );
  if (typeof agent !== 'string') return resolveTarget(agent, project);
  if (savedName === 'custom' && request.agent === undefined) {
    const remedy = "Pass it to the library's replay(), or give another agent with --agent.";
    throw new CallbackError(`${plan.id} was placed over your own transport.`, remedy);
  }
  if (request.agent === undefined && needsUrlAgain(plan.agent, request.transport ?? plan.transport.name)) {
    const cause = isRedacted(agent)
      ? `The agent's URL was saved without its secret: ${agent}.`
      : `Calling ${agent} would use your keys, and only the run folder names it.`;
    throw new CallbackError(cause, 'Give the full URL with --agent.');
  }
  const isSame = agent === plan.agent || (isAgentUrl(agent) && isAgentUrl(plan.agent));
  const transport = request.transport ?? (isSame && savedName !== 'custom' ? savedName : undefined);
  const inherits = isSame && transport === plan.transport.name;
  const target = resolveTarget(agent, project, {
    transport,
    sampleRate: request.sampleRate ?? (inherits ? plan.sample_rate : undefined),
    agentName: request.agentName ?? (inherits ? plan.agent_name : undefined),
  });
  refuseUnusedFlags([target], request);
  return target;
}

/** For the same reason, any source of the end state but a path comes from the scenario as it stands today. */
function stateSourceFor(
  { expect, scenario: id }: Plan,
  target: Target,
  project: Project,
): StateSource | undefined {
  if (!expect.state) return undefined;
  const { webhook_path: webhook } = expect.state;
  if (webhook) return stateSourceOf({ webhook, headers_env: {} }, id, target, project);
  const folder = join(project.root, 'scenarios');
  const [scenario] = existsSync(folder)
    ? loadScenarios([folder], project, [], { selects: (other) => other === id })
    : [];
  if (scenario?.expect.state) return stateSourceOf(scenario.expect.state, id, target, project);
  throw new CallbackError(
    `A run does not keep the command or URL that gives the end state, and ${folder} has no scenario "${id}" with one.`,
    'Put the scenario there, or run it again with `callback run`.',
  );
}

/** Places a saved call again from its plan and clips, and compares what the caller did. */
export async function replay(request: ReplayRequest, options: RunOptions): Promise<FinishedReplay> {
  const { callId } = request;
  const source = await findCall(new Runs(options.project.runsDir), request);
  // All is read first, as --out may move the source away.
  const [saved, plan, events] = await Promise.all([
    source.readResults(),
    source.readPlan(callId),
    source.readEvents(callId),
  ]);
  const clips = new Map<string, Clip>();
  for (const [key, sha256] of Object.entries(plan.clips)) clips.set(key, await source.readClip(sha256));

  const target = targetFor(plan, request, options.project);
  const draft = {
    ...plan,
    ...howCalled(target, new Calibrations(options.project.cacheDir).carriageOf(target)),
  };
  const job = {
    drafts: [draft],
    target,
    stateSource: stateSourceFor(plan, target, options.project),
    render: async () => clips,
  };
  const finished = await run(
    { jobs: [job], notices: saved.notices.filter(isAboutLimits) },
    { ...options, isReplay: true },
  );

  const replayed = finished.folder.has(callId, 'events')
    ? await finished.folder.readEvents(callId)
    : undefined;
  const comparison = replayed && compareCalls(events, replayed, plan.limits.chaos_drift_s);
  return { ...finished, originalRunId: saved.run_id, comparison };
}
