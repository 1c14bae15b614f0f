import { explain } from '../core/errors.ts';
import { MARGIN_NAMES, type MarginName } from '../core/margins.ts';
import type { Estimate, Margin } from '../core/results.ts';
import { plural } from '../core/text.ts';
import { describeMargin } from '../report/hunt-wording.ts';
import { type Author, hasGoal } from './author.ts';
import type { Bug } from './bug.ts';
import { Hunter } from './hunter.ts';
import type { Setting } from './kinds.ts';
import type { Budget, Lab } from './lab.ts';
import { DESIGNS } from './margin-trials.ts';
import { judgeMargin, measureMargin, unmeasured } from './margins.ts';
import { type Proposer, Search } from './search.ts';
import { type Survey, survey } from './survey.ts';

/** A margin's calls are not judged against the clean ones, and a small budget cannot spare a third. */
const CLEAN_CALLS = { usual: 3, least: 2, usualFrom: 20 };

const RESUME = '`callback hunt --resume` goes on with it.';

export interface Brief extends Budget {
  seed: number;
  repeats: number;
  check?: string;
  /** Measure these in place of a search. An empty list is all that the scenario can measure. */
  margins?: readonly MarginName[];
  limits: Partial<Record<MarginName, number>>;
  baselines: readonly Estimate[];
}

export interface Listener {
  onNews(text: string): void;
  onNotice(text: string): void;
  onBug(bug: Bug): Promise<void>;
}

/** One hunt from its clean calls to its end, with what it has found so far. */
export class Campaign {
  survey: Survey | undefined;
  hunter: Hunter | undefined;
  readonly margins: Margin[] = [];
  /** Why it has not come to its end. */
  unfinished: string | undefined = `The hunt did not finish. ${RESUME}`;

  constructor(
    readonly brief: Brief,
    readonly author: Author,
    private readonly lab: Lab,
    private readonly listener: Listener,
  ) {}

  async conduct(
    proposerFor = (setting: Setting): Proposer => new Search(setting, this.brief.seed),
  ): Promise<void> {
    const { brief, lab, author, listener } = this;
    const isSparing = brief.margins || brief.maxCalls < CLEAN_CALLS.usualFrom;
    try {
      const seen = await survey(lab, author, isSparing ? CLEAN_CALLS.least : CLEAN_CALLS.usual);
      this.survey = seen;
      listener.onNews(`The clean calls have ${plural(seen.turns.length, 'turn')}`);
      if (brief.margins) await this.measure(brief.margins, seen);
      else await this.search(seen, proposerFor);
      if (!lab.wasStopped) this.unfinished = undefined;
    } catch (error) {
      if (!lab.wasStopped) this.unfinished = explain(error);
    }
  }

  stop(reason: unknown): void {
    if (this.unfinished) this.unfinished = `${explain(reason)} ${RESUME}`;
  }

  private async search(seen: Survey, proposerFor: (setting: Setting) => Proposer): Promise<void> {
    const { brief, lab, author, listener } = this;
    for (const notice of seen.notices) listener.onNotice(notice);
    const proposer = proposerFor({
      turns: seen.turns,
      check: brief.check,
      isFree: author.speaksEnglish && !hasGoal(author.clean),
      isSpoken: (turn) => author.soundOfLine(turn).say !== undefined,
    });
    this.hunter = new Hunter(lab, seen, proposer, { ...brief, ...listener });
    if (!seen.failing.has(brief.check ?? '')) await this.hunter.hunt();
  }

  private async measure(named: readonly MarginName[], seen: Survey): Promise<void> {
    const { brief, lab, author, listener } = this;
    const measuring = (named.length > 0 ? named : MARGIN_NAMES).map(async (name) => {
      const trial = DESIGNS[name](seen, author);
      const [limit, baseline] = [brief.limits[name], brief.baselines.find((saved) => saved.name === name)];
      if (typeof trial === 'string' && named.length === 0 && limit === undefined && !baseline) {
        listener.onNotice(`${name} was not measured. ${trial}`);
        return;
      }
      const measured =
        typeof trial === 'string' ? unmeasured(name, trial) : await measureMargin(name, trial, lab);
      if (lab.wasStopped) return;
      this.margins.push(judgeMargin(measured, limit, baseline));
      listener.onNews(`${name}: ${describeMargin(measured)}`);
    });
    await Promise.all(measuring);
    this.margins.sort((a, b) => MARGIN_NAMES.indexOf(a.name) - MARGIN_NAMES.indexOf(b.name));
  }
}
