import PQueue from 'p-queue';
import { AUDIO_CHECKS } from '../../analysis/checks/index.ts';
import { withTypedReadings } from '../../analysis/words/read-words.ts';
import { explain } from '../../core/errors.ts';
import type { CallRecord } from '../../core/heard.ts';
import { improvises } from '../../core/plan.ts';
import type { Target } from '../../core/target.ts';
import type { Draft } from '../../scenario/plan-calls.ts';
import { AgentProcess } from '../agent-process.ts';
import { concurrencyOf } from '../concurrency.ts';
import { awaitEndState } from '../end-state.ts';
import type { Job, Work } from '../jobs.ts';
import { Jury } from '../jury.ts';
import { PersonaMind } from '../persona-mind.ts';
import { isWorthExamining } from '../recordings.ts';
import { prepareModels } from '../run.ts';
import type { RunOptions } from '../run-options.ts';
import { closeRun, type FinishedRun, type OpenRun, openRun } from '../run-record.ts';
import { scrubberFor } from '../target-secrets.ts';
import { type ChatAgent, openChatAgent, requireChatAgent } from './chat-agent.ts';
import { ChatCall } from './chat-call.ts';

const NOT_APPLICABLE = `These calls were in text, so the checks of audio are not applicable: ${AUDIO_CHECKS.join(', ')}.`;

/** The calls of a run in text that go to one target. */
class TextSession {
  private readonly jury: Jury;

  /** `target` has its port filled in. */
  constructor(
    private readonly run: OpenRun,
    private readonly target: Target,
    private readonly agent: ChatAgent,
    private readonly options: RunOptions,
  ) {
    this.jury = new Jury(options);
  }

  async place(draft: Draft, job: Job): Promise<void> {
    const { observer, signal } = this.options;
    const { folder, ledger } = this.run;
    if (signal.aborted) return;
    observer.callStarted(draft.id);
    try {
      const typed = await this.withState(await this.converse(draft, job), job);
      const record = await this.jury.withOpinion(folder, await withTypedReadings(typed));
      await folder.writeRecord(record);
      observer.callFinished(ledger.verdictSoFar(record).result);
    } catch (error) {
      observer.callFinished(ledger.excuse(draft, explain(signal.aborted ? signal.reason : error)));
    }
  }

  private async converse(draft: Draft, { casting }: Job): Promise<CallRecord> {
    const { models, signal } = this.options;
    const mind = improvises(draft)
      ? new PersonaMind(casting!.scenario, await models.open('llm'), async () => {}, signal)
      : undefined;
    const plan = { ...draft, clips: {} };
    const ids = { 'X-Callback-Call-Id': plan.id, 'X-Callback-Run-Id': this.run.runId };
    const call = new ChatCall({
      plan,
      mind,
      greeting: this.target.chat!.greeting,
      reply: (said) => this.agent(said, ids),
    });
    const { events, heard } = await call.place();
    if (mind) this.run.ledger.notice(await casting!.keep(plan.id, mind, events));
    return { plan: { ...plan, script: mind?.script ?? plan.script }, events, heard };
  }

  private async withState(record: CallRecord, { stateSource }: Job): Promise<CallRecord> {
    if (!stateSource || !isWorthExamining(record)) return record;
    const { project, signal } = this.options;
    const asking = {
      plan: record.plan,
      runId: this.run.runId,
      target: this.target,
      env: project.env,
      signal,
    };
    const state = await awaitEndState(record, stateSource, asking);
    await this.run.folder.writeState(record.plan.id, state);
    return { ...record, state };
  }
}

async function callTarget(
  run: OpenRun,
  configured: Target,
  jobs: readonly Job[],
  options: RunOptions,
): Promise<void> {
  const { project, signal } = options;
  const process = new AgentProcess(configured, scrubberFor(configured, project.env));
  const calls = jobs.flatMap((job) => job.drafts.map((draft) => ({ draft, job })));
  try {
    const target = configured.launch ? await process.start(project.env, signal, () => {}) : configured;
    const session = new TextSession(run, target, await openChatAgent(target, options), options);
    const concurrency = concurrencyOf(target, {
      asked: options.concurrency,
      configured: project.config.concurrency,
    });
    await new PQueue({ concurrency }).addAll(
      calls.map(
        ({ draft, job }) =>
          () =>
            session.place(draft, job),
      ),
    );
  } catch (error) {
    for (const { draft } of calls) run.ledger.excuse(draft, explain(signal.aborted ? signal.reason : error));
  } finally {
    await process.stop();
    if (process.output) await run.folder.writeAgentLog(configured.label, process.output);
  }
}

/** Types the calls, judges them and writes the run folder. It loads no speech model. */
export async function runText(work: Work, options: RunOptions): Promise<FinishedRun> {
  const { signal, models } = options;
  const planned = work.jobs.flatMap(({ drafts }) => drafts);
  const byTarget = Map.groupBy(work.jobs, ({ target }) => target);
  for (const target of byTarget.keys()) requireChatAgent(target, options);
  await prepareModels(planned, options);
  const run = await openRun({ ...work, notices: [NOT_APPLICABLE, ...work.notices], planned }, options);
  await Promise.all([...byTarget].map(([target, jobs]) => callTarget(run, target, jobs, options)));
  run.ledger.notice(models.spending.summary);
  return closeRun(run.folder, run.ledger.results(true, signal.aborted ? explain(signal.reason) : undefined));
}
