import type { JudgedCall } from '../analysis/judge.ts';
import { BROKEN_ENDS, eventsOf } from '../core/events.ts';
import type { Journal, JournalEntry } from '../core/journal.ts';
import { callId } from '../core/plan.ts';
import type { Job } from '../runner/jobs.ts';
import type { PlannedCall } from '../runner/ledger.ts';
import { placeAll } from '../runner/run.ts';
import type { OpenRun } from '../runner/run-record.ts';
import type { Session } from '../runner/session.ts';
import { storedRecord } from '../runner/stored-calls.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { Earlier, Order, Phone } from './lab.ts';
import { DROPPED } from './symptoms.ts';

function idOf({ scenario, trial }: JournalEntry): string {
  return callId(scenario, trial);
}

/** A call that was cut off, or never got through, is placed anew. */
export async function earlierCalls(folder: RunFolder, { calls }: Journal): Promise<Earlier> {
  const earlier: Earlier = { kept: [], lost: [] };
  for (const entry of calls) {
    const events = folder.has(idOf(entry), 'heard') ? await folder.readEvents(idOf(entry)) : [];
    const reason = eventsOf(events, 'ended')[0]?.reason ?? 'aborted';
    earlier[reason === DROPPED || !BROKEN_ENDS.includes(reason) ? 'kept' : 'lost'].push(entry);
  }
  return earlier;
}

/** Places a hunt's calls in a run, and enters each in its journal. */
export class LivePhone implements Phone {
  private readonly startMs = performance.now();

  constructor(
    private readonly run: OpenRun,
    private readonly session: Session,
    private readonly jobFor: (scenario: Scenario) => Job,
    private readonly journal: Journal,
    readonly atOnce: number,
  ) {}

  get signal(): AbortSignal {
    return this.session.signal;
  }

  elapsedS(): number {
    return (performance.now() - this.startMs) / 1000;
  }

  async place(orders: readonly Order[], withinS: number): Promise<JudgedCall[]> {
    const { run, session, journal } = this;
    const jobs = new Map(
      orders.filter(({ isStored }) => !isStored).map((order) => [order, this.jobOf(order, withinS)]),
    );
    const planned: PlannedCall[] = [];
    for (const order of orders) planned.push(jobs.get(order)?.drafts[0] ?? (await this.read(order.entry)));
    run.ledger.plan(planned);
    if (jobs.size > 0) {
      const calls = await session.rig.prepareMore([...jobs.values()]);
      journal.calls.push(...[...jobs.keys()].map(({ entry }) => entry));
      await run.folder.writeJournal(journal);
      await placeAll(session, run.ledger, calls, { concurrencyOf: () => this.atOnce });
      await run.folder.writeResults(run.ledger.results(false));
    }
    return planned.map((call) => run.ledger.judged(call));
  }

  /** Puts stored calls that the hunt had no use for into its results, so that none is lost. */
  async keep(entries: readonly JournalEntry[]): Promise<void> {
    for (const entry of entries) {
      if (this.run.folder.has(idOf(entry), 'heard')) this.run.ledger.plan([await this.read(entry)]);
    }
  }

  private async read(entry: JournalEntry): Promise<PlannedCall> {
    const record = await storedRecord(this.run.folder, idOf(entry), this.session.rig.recordings);
    this.run.ledger.add(record);
    return record.plan;
  }

  private jobOf({ scenario, entry }: Order, withinS: number): Job {
    const job = this.jobFor(scenario);
    const max_duration_s = Math.min(scenario.max_duration_s, Math.floor(withinS));
    return { ...job, drafts: [{ ...job.drafts[0]!, id: idOf(entry), trial: entry.trial, max_duration_s }] };
  }
}
