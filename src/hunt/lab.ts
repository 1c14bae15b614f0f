import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { JudgedCall } from '../analysis/judge.ts';
import type { JournalEntry } from '../core/journal.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import type { Author, Case } from './author.ts';

/** With less time left, a call could show nothing. */
const SHORTEST_CALL_S = 6;

export interface Order {
  entry: JournalEntry;
  scenario: Scenario;
  /** Whether it was placed before the hunt was resumed, and needs only to be read. */
  isStored: boolean;
}

/** All that a hunt knows of an agent: it hands over scenarios, and is told verdicts. */
export interface Phone {
  readonly atOnce: number;
  readonly signal: AbortSignal;
  elapsedS(): number;
  /** A call that is still up after `withinS` is ended. */
  place(orders: readonly Order[], withinS: number): Promise<JudgedCall[]>;
}

export interface Budget {
  maxCalls: number;
  maxMinutes: number;
}

/** The calls of a hunt that is resumed: those that can be read again, and the others. */
export interface Earlier {
  kept: JournalEntry[];
  lost: JournalEntry[];
}

export interface Tried extends JudgedCall {
  test: Case;
}

interface Request {
  group: string;
  test: Case;
  resolve(tried: Tried | undefined): void;
  reject(error: unknown): void;
}

export function keyOf({ written }: Scenario): string {
  return createHash('sha256').update(JSON.stringify(written)).digest('hex').slice(0, 16);
}

/**
 * Places cases within the budget. Those that are asked for together make one round, so the same verdicts always lead
 * to the same calls, and a hunt resumes by going through its stored calls again.
 */
export class Lab {
  readonly tried: Tried[] = [];
  /** About how long a round takes, once that is known. */
  roundS = 0;
  private readonly unclaimed: JournalEntry[];
  private readonly lastTrials = new Map<string, number>();
  private readonly waiting: Request[] = [];
  private isWorking = false;
  private spentCount: number;

  constructor(
    private readonly phone: Phone,
    private readonly author: Author,
    private readonly budget: Budget,
    { kept, lost }: Earlier = { kept: [], lost: [] },
  ) {
    this.unclaimed = [...kept];
    this.spentCount = lost.length;
    for (const { scenario, trial } of [...kept, ...lost])
      this.lastTrials.set(scenario, Math.max(trial, this.lastTrials.get(scenario) ?? 0));
  }

  get atOnce(): number {
    return this.phone.atOnce;
  }

  get wasStopped(): boolean {
    return this.phone.signal.aborted;
  }

  /** How many more calls there is money and time for. */
  get room(): number {
    if (this.wasStopped || this.leftS < SHORTEST_CALL_S) return 0;
    const inTime = Math.floor(this.leftS / this.roundS) * this.atOnce;
    return Math.max(0, Math.min(this.budget.maxCalls - this.spentCount, inTime));
  }

  /** Calls that are asked for, and not yet taken from the budget. */
  get waitingCount(): number {
    return this.waiting.length;
  }

  /** Stored calls that this hunt has not asked for. */
  get leftOver(): readonly JournalEntry[] {
    return this.unclaimed;
  }

  /** The call is a trial of the scenario `group`. Resolves to nothing once the budget is spent. */
  try(group: string, test: Case): Promise<Tried | undefined> {
    const { promise: tried, resolve, reject } = Promise.withResolvers<Tried | undefined>();
    this.waiting.push({ group, test, resolve, reject });
    if (!this.isWorking) void this.work();
    return tried;
  }

  async tryAll(group: string, tests: readonly Case[]): Promise<Tried[]> {
    return (await Promise.all(tests.map((test) => this.try(group, test)))).flatMap((tried) => tried ?? []);
  }

  repeat(group: string, test: Case, count: number): Promise<Tried[]> {
    return this.tryAll(group, Array(count).fill(test));
  }

  private get leftS(): number {
    return this.budget.maxMinutes * 60 - this.phone.elapsedS();
  }

  private async work(): Promise<void> {
    this.isWorking = true;
    for (await setImmediate(); this.waiting.length > 0; await setImmediate()) {
      const round = this.waiting.splice(0, this.atOnce);
      await this.place(round).catch((error) => {
        for (const { reject } of round) reject(error);
      });
    }
    this.isWorking = false;
  }

  private async place(round: readonly Request[]): Promise<void> {
    const orders = new Map<Request, Order>();
    for (const request of round.slice(0, this.room)) {
      const order = this.orderFor(request);
      if (order) orders.set(request, order);
    }
    const judged = orders.size > 0 ? await this.phone.place([...orders.values()], this.leftS) : [];
    for (const [index, { test, resolve }] of [...orders.keys()].entries()) {
      this.tried.push({ ...judged[index]!, test });
      resolve(this.tried.at(-1));
    }
    for (const request of round) if (!orders.has(request)) request.resolve(undefined);
  }

  private orderFor({ group, test }: Request): Order | undefined {
    const scenario = this.author.scenarioOf(group, test);
    const key = keyOf(scenario);
    const stored = this.unclaimed.findIndex((entry) => entry.key === key && entry.scenario === group);
    if (stored < 0 && this.spentCount + this.unclaimed.length >= this.budget.maxCalls) {
      // What is left of the budget went on stored calls that are no longer asked for.
      this.spentCount++;
      return undefined;
    }
    this.spentCount++;
    if (stored >= 0) return { scenario, entry: this.unclaimed.splice(stored, 1)[0]!, isStored: true };
    const trial = (this.lastTrials.get(group) ?? 0) + 1;
    this.lastTrials.set(group, trial);
    return { scenario, entry: { scenario: group, trial, key }, isStored: false };
  }
}
