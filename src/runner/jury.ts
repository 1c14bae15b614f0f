import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConversation } from '../analysis/conversation.ts';
import { turnsOf } from '../analysis/turns.ts';
import { explain } from '../core/errors.ts';
import type { CallRecord } from '../core/heard.ts';
import type { Criterion, Opinion } from '../core/opinion.ts';
import type { Plan } from '../core/plan.ts';
import { writeAtomically } from '../files.ts';
import {
  type Answer,
  answersSchema,
  askJudge,
  essenceOf,
  guarded,
  scoreOf,
  type Turn,
} from '../llm/judge.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { readJson, toJson } from '../store/stored-json.ts';
import { isWorthExamining } from './recordings.ts';
import type { RunOptions } from './run-options.ts';

const REPLAYING = 'A replay asks the judge only about criteria that gate.';
const NO_WORDS = 'The call has no words to go by.';

function gates(criteria: readonly Criterion[]): boolean {
  return criteria.some((criterion) => criterion.gates);
}

/** Gets the judge's opinion of each call that has criteria. It is asked about one transcript only once. */
export class Jury {
  private readonly asked = new Map<string, Promise<Answer[]>>();

  constructor(
    private readonly options: RunOptions,
    private readonly signal = options.signal,
  ) {}

  /** Throws if a verdict would hang on a judge that cannot be asked. Loading it later would make frames late. */
  async prepare(plans: readonly Pick<Plan, 'expect'>[]): Promise<void> {
    const { models } = this.options;
    const criteria = plans.flatMap(({ expect }) => expect.criteria);
    if (gates(criteria)) models.require('judge');
    if (criteria.length > 0 && !this.whySkipped(criteria)) await models.open('judge');
  }

  async withOpinion(folder: RunFolder, record: CallRecord): Promise<CallRecord> {
    if (record.plan.expect.criteria.length === 0 || !isWorthExamining(record)) return record;
    const opinion = await this.opinionOf(record);
    await folder.writeOpinion(record.plan.id, opinion);
    return { ...record, opinion };
  }

  private whySkipped(criteria: readonly Criterion[]): string | undefined {
    const { missingKey } = this.options.models.serviceFor('judge');
    if (missingKey) return `Set ${missingKey}, or choose another provider in callback.yaml.`;
    return this.options.isReplay && !gates(criteria) ? REPLAYING : undefined;
  }

  private async opinionOf(record: CallRecord): Promise<Opinion> {
    const { criteria } = record.plan.expect;
    const spoken = turnsOf(readConversation(record));
    const turns = spoken.map(guarded);
    const withheld = spoken
      .filter((turn, i) => turn !== turns[i])
      .map(({ start_s, end_s }) => ({ start_s, end_s }));
    const blank = { format: 1 as const, withheld };
    if (!turns.some(({ speaker }) => speaker === 'agent')) return { ...blank, skipped: NO_WORDS };
    const { model, options } = this.options.models.serviceFor('judge');
    const key = createHash('sha256')
      .update(JSON.stringify([model, options, essenceOf(turns, criteria)]))
      .digest('hex');
    const path = join(this.options.project.cacheDir, 'opinions', `${key}.json`);
    // A damaged copy is asked for again.
    const kept = existsSync(path) ? await readJson(path, answersSchema).catch(() => undefined) : undefined;
    const skipped = kept ? undefined : this.whySkipped(criteria);
    if (skipped) return { ...blank, skipped };
    try {
      const answers =
        kept ?? (await this.asked.getOrInsertComputed(path, () => this.ask(path, turns, criteria)));
      return { ...blank, model, scores: answers.map((answer, i) => scoreOf(answer, criteria[i]!, turns)) };
    } catch (error) {
      return { ...blank, model, problem: explain(this.signal.aborted ? this.signal.reason : error) };
    }
  }

  private async ask(path: string, turns: readonly Turn[], criteria: readonly Criterion[]): Promise<Answer[]> {
    const answers = await askJudge(await this.options.models.open('judge'), turns, criteria, this.signal);
    await writeAtomically(path, toJson(answers));
    return answers;
  }
}
