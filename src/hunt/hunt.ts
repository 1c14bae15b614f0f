import { CallbackError } from '../core/errors.ts';
import type { Journal } from '../core/journal.ts';
import { concurrencyOf } from '../runner/concurrency.ts';
import type { Planner, Work } from '../runner/jobs.ts';
import { limitNotices } from '../runner/run.ts';
import type { RunOptions } from '../runner/run-options.ts';
import { type FinishedRun, openRun, reopenRun } from '../runner/run-record.ts';
import { Session } from '../runner/session.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { Author } from './author.ts';
import { type Bug, recipeOf } from './bug.ts';
import { type Brief, Campaign } from './campaign.ts';
import { writeFound } from './found-file.ts';
import { keyOf, Lab } from './lab.ts';
import { earlierCalls, LivePhone } from './live-phone.ts';
import { conclusionOf } from './verdicts.ts';

export interface HuntRequest {
  scenario: Scenario;
  planner: Planner;
  /** The scenario's one job. */
  work: Work;
  brief: Brief;
  wishes: Journal['wishes'];
  /** The hunt to go on with. */
  resumed?: { folder: RunFolder; journal: Journal };
}

export function callsAtOnce({ jobs }: Work, { concurrency, project }: RunOptions): number {
  return concurrencyOf(jobs[0]!.target, { asked: concurrency, configured: project.config.concurrency });
}

/** Conducts a hunt in a run folder. A fault on the way ends as `not_run`, not as a throw. */
export async function hunt(request: HuntRequest, options: RunOptions): Promise<FinishedRun> {
  const { scenario, planner, work, brief, wishes, resumed } = request;
  const author = new Author(scenario, wishes.profile);
  const key = keyOf(author.clean);
  if (resumed && resumed.journal.key !== key)
    throw new CallbackError(
      `The scenario "${scenario.id}" is not as it was when that hunt began.`,
      'Start a new hunt.',
    );
  const journal: Journal = { format: 1, wishes, key, calls: resumed?.journal.calls ?? [] };
  const earlier = resumed && (await earlierCalls(resumed.folder, journal));
  const outline = { ...work, notices: [...work.notices, ...limitNotices(work, options.concurrency)] };
  const run = resumed
    ? await reopenRun(resumed.folder, outline, options)
    : await openRun({ ...outline, planned: [] }, options);
  await run.folder.writeJournal(journal);

  const { target } = work.jobs[0]!;
  const atOnce = callsAtOnce(work, options);
  const jobFor = (variant: Scenario) => planner.jobFor({ ...variant, agent: scenario.agent });
  const session = new Session(run, [jobFor(author.clean)], options, atOnce);
  const phone = new LivePhone(run, session, jobFor, journal, atOnce);
  const lab = new Lab(phone, author, brief, earlier);
  const { observer, project } = options;
  const campaign: Campaign = new Campaign(brief, author, lab, {
    onNews: observer.news,
    onNotice: (text) => run.ledger.notice(text),
    async onBug(bug: Bug) {
      const { turns } = campaign.survey!;
      const agent = target.custom ? undefined : target.label;
      await writeFound(bug, run.folder, { author, turns, agent, env: project.env });
      observer.news(`Found ${bug.check} for ${recipeOf(bug, turns)}`);
    },
  });
  run.ledger.concludeWith(conclusionOf(campaign));
  await run.folder.writeResults(run.ledger.results(false));
  session.signal.addEventListener('abort', () => campaign.stop(session.signal.reason));
  return session.complete(async () => {
    await campaign.conduct();
    await phone.keep([...lab.leftOver, ...(earlier?.lost ?? [])]);
  });
}
