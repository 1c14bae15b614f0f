import type { Finding, Shot } from '../core/results.ts';
import { plural } from '../core/text.ts';
import { round3 } from '../core/time.ts';
import { type Bug, canFail, isAftermath, isFatal, setsOff } from './bug.ts';
import { type Disturbance, isSound } from './kinds.ts';
import type { Lab, Tried } from './lab.ts';
import type { Proposer } from './search.ts';
import { Shrinker, type Shrunk } from './shrink.ts';
import type { Survey } from './survey.ts';
import { failuresOf, isTelling, type Symptom, startOf, symptomsOf, withoutShift } from './symptoms.ts';

export const SEARCH = 'search';
/** The search leaves this many calls, or at most this share, to shrink and repeat what it finds last. */
const RESERVE = { shrinkCalls: 10, share: 0.4 };
/** These have limits at p95, which an agent may pass now and then. */
const STATISTICAL_CHECKS = ['response_latency', 'time_to_yield', 'talk_over', 'latency_creep'];
const STATISTICAL_SHARE = 0.3;
/** Below this, the disturbance may have nothing to do with the failure. */
const SURE_SHARE = 0.7;
const UNDISTURBED_CALLS = 4;
/** So many calls in a row that show nothing mean that the agent is gone. */
const MOST_BLANK_CALLS = 8;

export interface HuntRules {
  check?: string;
  /** How many calls a bug's rate of reproduction is measured in. */
  repeats: number;
  onNews(text: string): void;
  onBug(bug: Bug): Promise<void>;
}

/** Searches until the budget is nearly spent, and turns each new kind of failure into a bug. */
export class Hunter {
  readonly bugs: Bug[] = [];
  /** Failures that would not come again, and those that there was no budget to repeat. */
  readonly flukes: Finding[] = [];
  readonly unconfirmed: Finding[] = [];
  readonly searched: Tried[] = [];
  private readonly usedIds = new Set<string>();

  constructor(
    private readonly lab: Lab,
    private readonly survey: Survey,
    private readonly proposer: Proposer,
    private readonly rules: HuntRules,
  ) {}

  /** The last of the calls that show that the agent no longer answers. */
  get lastBlank(): Tried | undefined {
    const recent = this.searched.slice(-MOST_BLANK_CALLS);
    return recent.some(isTelling) ? undefined : recent.at(-1);
  }

  async hunt(): Promise<void> {
    const { lab, rules } = this;
    const reserve = Math.min(RESERVE.shrinkCalls + rules.repeats, Math.floor(RESERVE.share * lab.room));
    while (lab.room > reserve && !(this.lastBlank && this.searched.length >= MOST_BLANK_CALLS)) {
      const tests = Array.from({ length: Math.min(lab.atOnce, lab.room - reserve) }, () => ({
        disturbances: this.proposer.propose(this.isSpent),
      }));
      const round = await lab.tryAll(SEARCH, tests);
      this.searched.push(...round);
      for (const tried of round) await this.examine(tried);
      rules.onNews(`${plural(lab.tried.length, 'call')} placed, ${plural(this.bugs.length, 'bug')} found`);
    }
  }

  /** Every disturbance that began before anything went wrong, and each that a failure is put down to. */
  shots(): Shot[] {
    return this.lab.tried.filter(isTelling).flatMap((tried) => {
      const symptoms = this.symptomsOf(tried);
      const blamed = new Map(
        symptoms.flatMap((symptom) => this.culpritsOf(symptom).map((one) => [one, symptom.finding.check])),
      );
      return tried.test.disturbances.flatMap((disturbance) => {
        const [atS, failed] = [startOf(tried, disturbance), blamed.get(disturbance)];
        if (atS === undefined) return [];
        const alone = withoutShift(tried, disturbance, this.survey.turns);
        const place = isSound(alone) ? { turn: alone.turn, turn_s: round3(alone.atS) } : {};
        return { call: tried.result.id, type: disturbance.type, at_s: atS, ...place, failed };
      });
    });
  }

  private symptomsOf(tried: Tried): Symptom[] {
    const { turns, failing } = this.survey;
    return symptomsOf(tried, turns, (check) => (this.rules.check ?? check) === check && !failing.has(check));
  }

  private readonly isSpent = (disturbance: Disturbance): boolean =>
    this.bugs.some((bug) => isFatal(bug) && setsOff(bug, disturbance, this.survey.turns));

  private knownBug(symptom: Symptom): Bug | undefined {
    const { turns } = this.survey;
    const explains = (bug: Bug): boolean =>
      bug.test.disturbances.length === 0 || symptom.unshifted.some((suspect) => setsOff(bug, suspect, turns));
    return this.bugs.find(
      (bug) => (canFail(bug, symptom.finding.check) && explains(bug)) || isAftermath(bug, symptom, turns),
    );
  }

  private culpritsOf(symptom: Symptom): Disturbance[] {
    const { suspects, unshifted } = symptom;
    const bug = this.knownBug(symptom);
    const trigger = suspects.find((_, i) => !bug || setsOff(bug, unshifted[i]!, this.survey.turns));
    const isNeededCondition = (one: Disturbance) =>
      !isSound(one) && bug?.test.disturbances.some(({ type }) => type === one.type);
    return suspects.filter((one) => one === trigger || isNeededCondition(one));
  }

  private async examine(tried: Tried): Promise<void> {
    // A sound whose moment never came in a healthy call would only be missed again.
    const wasCutShort = failuresOf(tried).length > 0 || tried.unfinished !== undefined;
    for (const disturbance of tried.test.disturbances) {
      const isUntried = !isTelling(tried) || (wasCutShort && startOf(tried, disturbance) === undefined);
      this.proposer.amend(
        disturbance,
        isUntried ? undefined : withoutShift(tried, disturbance, this.survey.turns),
      );
    }
    const symptoms = this.symptomsOf(tried);
    for (const known of new Set(symptoms.flatMap((symptom) => this.knownBug(symptom) ?? [])))
      known.duplicates++;
    const pursued = new Set<string>();
    for (const symptom of symptoms) {
      if (this.knownBug(symptom) || pursued.has(symptom.finding.check)) continue;
      pursued.add(symptom.finding.check);
      await this.pursue(symptom);
    }
  }

  private async pursue(symptom: Symptom): Promise<void> {
    const { lab, rules } = this;
    const { finding } = symptom;
    const shows = (tried: Tried): boolean =>
      this.symptomsOf(tried).some((one) => one.finding.check === finding.check && !this.knownBug(one));
    rules.onNews(`${finding.call} failed ${finding.check}. Shrinking it`);
    const spareCalls = Math.min(rules.repeats, Math.ceil(lab.room / 2));
    const shrunk = await new Shrinker(lab, this.survey.turns, shows, spareCalls).shrink(symptom);
    const bug = shrunk && (await this.confirm(finding.check, shrunk, shows));
    if (bug?.trials.length === 0) this.unconfirmed.push(finding);
    else if (bug && this.isReal(bug)) {
      this.bugs.push(bug);
      await rules.onBug(bug);
    } else this.flukes.push(finding);
  }

  private isReal({ check, trials, failures }: Bug): boolean {
    const leastShare = STATISTICAL_CHECKS.includes(check) ? STATISTICAL_SHARE : 0;
    return failures.length > 0 && failures.length >= leastShare * trials.length;
  }

  private async confirm(check: string, shrunk: Shrunk, shows: (tried: Tried) => boolean): Promise<Bug> {
    const { lab, rules } = this;
    const measure = async (candidate: Shrunk, count: number): Promise<Bug> => {
      const id = this.idFor(check, candidate);
      const trials = (await lab.repeat(id, candidate.test, count)).filter(isTelling);
      return { ...candidate, id, check, trials, failures: trials.filter(shows), duplicates: 0 };
    };
    const bug = await measure(shrunk, rules.repeats);
    const isSure = bug.failures.length >= SURE_SHARE * bug.trials.length;
    if (isSure || !this.isReal(bug) || shrunk.test.disturbances.length === 0) return bug;
    const undisturbed = await measure({ test: { ...shrunk.test, disturbances: [] } }, UNDISTURBED_CALLS);
    return undisturbed.failures.length > 0 ? undisturbed : bug;
  }

  private idFor(check: string, { test }: Shrunk): string {
    const types = [...new Set(test.disturbances.map(({ type }) => type))].slice(0, 2);
    const name = [check, ...(types.length > 0 ? ['after', ...types] : ['undisturbed'])].join('-');
    // A user's own check can have any name.
    const stem = name
      .replace(/[^A-Za-z0-9]+/g, '-')
      .replace(/^-/, '')
      .slice(-100);
    let id = stem;
    for (let number = 2; this.usedIds.has(id); number++) id = `${stem}-${number}`;
    this.usedIds.add(id);
    return id;
  }
}
