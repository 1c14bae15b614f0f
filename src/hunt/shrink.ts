import type { Case } from './author.ts';
import { fewest } from './fewest.ts';
import { type Disturbance, isSound, type Sound } from './kinds.ts';
import type { Lab, Tried } from './lab.ts';
import { isTelling, type Symptom, WHOLE_CALL_CHECKS } from './symptoms.ts';
import type { Turn } from './turn-map.ts';
import { FIRST_STEP_S, findWindow, middleOf, type Window } from './window.ts';

export const SHRINK = 'shrink';
/** A live agent varies, so one call that passes does not clear a candidate. */
const TRIES = 2;

export interface Shrunk {
  test: Case;
  window?: Window;
  /** Whether the budget ended first, so that less may do. */
  isRough?: boolean;
}

function moved(test: Case, sound: Sound, atS: number): Case {
  return { ...test, disturbances: test.disturbances.map((one) => (one === sound ? { ...sound, atS } : one)) };
}

/** Whether a sound that was timed for the quiet well before a reply fell on it, and so says nothing of that moment. */
function metEarlySpeech({ test, result }: Tried, { speech }: Turn, atS: number): boolean {
  const isAhead = atS < (speech[0]?.start_s ?? 0) - FIRST_STEP_S;
  const isAlone = test.disturbances.filter(isSound).length === 1;
  return isAhead && isAlone && result.disturbances.some(({ outcome }) => outcome !== null);
}

/** A sound may be needed only because it holds the reply up for the next. Then that one, made sooner, does as well. */
function withoutHoldUp(
  needed: readonly Disturbance[],
  { suspects, unshifted }: Symptom,
): Disturbance[] | undefined {
  const alone = (one: Disturbance): Disturbance => unshifted[suspects.indexOf(one)]!;
  const sounds = needed.filter(isSound).sort((a, b) => a.atS - b.atS);
  const first = sounds.find((one) =>
    sounds.some((later) => later.turn === one.turn && later.atS > one.atS && alone(later).atS !== later.atS),
  );
  return first && needed.filter((one) => one !== first).map(alone);
}

/** Cuts one failure down, with all of the budget but `spareCalls`. */
export class Shrinker {
  private hasRunOut = false;

  constructor(
    private readonly lab: Lab,
    private readonly turns: readonly Turn[],
    private readonly shows: (tried: Tried) => boolean,
    private readonly spareCalls: number,
  ) {}

  /** Resolves to nothing if the failure would not come again. */
  async shrink(symptom: Symptom): Promise<Shrunk | undefined> {
    const isolated = await this.isolate(symptom);
    if (!isolated) return undefined;
    const { test, window } = await this.centre(isolated);
    const shortest = await this.shortenScript(test, this.turnsUpTo(symptom));
    return { window, test: shortest, isRough: this.hasRunOut };
  }

  /** The lines after a failure cannot have caused it. A hang-up is early only if one is left. */
  private turnsUpTo({ finding: { check }, lineCount, suspects }: Symptom): number[] | undefined {
    if (WHOLE_CALL_CHECKS.includes(check)) return undefined;
    const last = Math.max(
      1,
      lineCount + Number(check === 'early_hangup'),
      ...suspects.map(({ turn = 0 }) => turn),
    );
    return this.turns.slice(1, last + 1).map(({ index }) => index);
  }

  private async isolate(symptom: Symptom): Promise<Case | undefined> {
    const { suspects, unshifted } = symptom;
    const likeliest = { disturbances: unshifted.slice(0, 1), turns: this.turnsUpTo(symptom) };
    const all = { disturbances: suspects };
    const first = await this.fails(likeliest);
    if (first) return likeliest;
    if (first === undefined) return all;
    // A call has one condition at most, and a failure that it causes comes after one sound or another by chance.
    const condition = { ...likeliest, disturbances: suspects.slice(1).filter((one) => !isSound(one)) };
    if (condition.disturbances.length > 0 && (await this.fails(condition))) return condition;
    for (let round = 0; round < TRIES; round++) {
      const [alone, together] = await Promise.all([this.fails(likeliest), this.fails(all)]);
      if (alone) return likeliest;
      if (together === undefined) return all;
      if (!together) continue;
      const failsWith = async (disturbances: Disturbance[]) =>
        (await this.fails({ disturbances }, TRIES)) === true;
      const needed = await fewest(suspects, failsWith);
      const simpler = withoutHoldUp(needed, symptom);
      return { disturbances: simpler && (await failsWith(simpler)) ? simpler : needed };
    }
    return undefined;
  }

  /** Finds the window of the sound whose timing matters, and moves it to the middle, where it fails most surely. */
  private async centre(test: Case): Promise<Shrunk> {
    const sound = await this.fussiestSound(test);
    if (!sound) return { test };
    const turn = this.turns[sound.turn]!;
    const window = await findWindow(turn, sound.atS, (atS) =>
      this.fails(moved(test, sound, atS), 1, (tried) => !metEarlySpeech(tried, turn, atS)),
    );
    const centred = moved(test, sound, middleOf(window));
    // A wide window may be two, with a gap in the middle.
    const isWhole = window.toS - window.fromS < FIRST_STEP_S || (await this.fails(centred, TRIES)) !== false;
    return isWhole
      ? { window, test: centred }
      : { test, window: { ...window, fromS: sound.atS, toS: sound.atS } };
  }

  /** Of two sounds, the later one may only show what the earlier has broken. */
  private async fussiestSound(test: Case): Promise<Sound | undefined> {
    const sounds = test.disturbances.filter(isSound).sort((a, b) => b.turn - a.turn || b.atS - a.atS);
    for (const sound of sounds.slice(0, -1)) {
      if (!(await this.fails(moved(test, sound, sound.atS + FIRST_STEP_S)))) return sound;
    }
    return sounds.at(-1);
  }

  private async shortenScript(test: Case, opening: number[] | undefined): Promise<Case> {
    if (!opening) return test;
    if (!test.turns && !(await this.fails({ ...test, turns: opening }, TRIES))) return test;
    const used = test.disturbances.flatMap(({ turn }) => turn || []);
    const kept = used.length > 0 ? used : opening.slice(0, 1);
    const keeping = (others: readonly number[]): number[] =>
      opening.filter((index) => kept.includes(index) || others.includes(index));
    const spare = opening.filter((index) => !kept.includes(index)).reverse();
    const failsWith = async (others: number[]) =>
      (await this.fails({ ...test, turns: keeping(others) })) === true;
    const turns = keeping(await fewest(spare, failsWith, { mayBeNone: true }));
    // A script with its start or middle gone may make no sense to the agent, and fail for that alone.
    const isSensible = turns.every((index, i) => index === i + 1) || (await this.passesAlone(turns));
    return { ...test, turns: isSensible ? turns : opening };
  }

  private async passesAlone(turns: number[]): Promise<boolean> {
    const tried = await this.try({ disturbances: [], turns });
    return tried !== undefined && isTelling(tried) && !this.shows(tried) && !tried.unfinished;
  }

  /** `undefined` if there is no budget to find out. A call that showed nothing is not counted, once. */
  private async fails(
    test: Case,
    tries = 1,
    counts = (_: Tried): boolean => true,
  ): Promise<boolean | undefined> {
    let passCount = 0;
    for (let callCount = 0; passCount < tries && callCount <= tries; callCount++) {
      const tried = await this.try(test);
      if (!tried) return undefined;
      if (this.shows(tried)) return counts(tried);
      passCount += Number(isTelling(tried));
    }
    return false;
  }

  private async try(test: Case): Promise<Tried | undefined> {
    const hasRoom = this.lab.room - this.lab.waitingCount > this.spareCalls;
    const tried = hasRoom ? await this.lab.try(SHRINK, test) : undefined;
    this.hasRunOut ||= tried === undefined;
    return tried;
  }
}
