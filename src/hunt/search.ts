import { between, pick, type Random, randomStream } from '../core/random.ts';
import { Coverage } from './coverage.ts';
import {
  conditionsFor,
  type Disturbance,
  isProvoked,
  isSound,
  type Setting,
  type Sound,
  soundTypesFor,
} from './kinds.ts';
import { edgesNear, type Turn } from './turn-map.ts';

const CANDIDATES = 240;
const MOST_SOUNDS_A_TURN = 3;
/** Time for a short sound, and for an agent that paused for it to go on. */
const SPACING_S = 1.8;
const FAR_CANDIDATE_SHARE = 0.1;
const CALLS_PER_CONDITION = 3;

/** Proposes calls, and is told what each of their disturbances really tried, if anything. */
export interface Proposer {
  propose(isSpent: (disturbance: Disturbance) => boolean): Disturbance[];
  amend(proposed: Disturbance, tried: Disturbance | undefined): void;
}

/** A barge-in ends the reply that it meets, so nothing can follow it in that turn. */
function fitsBeside(one: Sound, other: Sound): boolean {
  const [first, second] = one.atS < other.atS ? [one, other] : [other, one];
  return first.type !== 'barge_in' && second.atS - first.atS >= SPACING_S;
}

/** Fills every turn of each call with the sounds that rule out the most. */
export class Search implements Proposer {
  private readonly coverage: Coverage;
  private readonly random: Random;
  private conditions: Disturbance[] = [];
  private callCount = 0;

  constructor(
    private readonly setting: Setting,
    seed: number,
  ) {
    this.coverage = new Coverage(setting.turns);
    this.random = randomStream('hunt', seed);
  }

  /** `isSpent` names what would only end a call as a known bug does. */
  propose(isSpent: (disturbance: Disturbance) => boolean): Disturbance[] {
    const hasCondition = ++this.callCount % CALLS_PER_CONDITION === 0 || isProvoked(this.setting.check);
    return [
      ...(hasCondition ? this.nextCondition().filter((condition) => !isSpent(condition)) : []),
      ...this.setting.turns.flatMap((turn) => this.soundsIn(turn, isSpent)),
    ];
  }

  amend(proposed: Disturbance, tried: Disturbance | undefined): void {
    if (isSound(proposed)) this.coverage.remove(proposed);
    if (tried && isSound(tried)) this.coverage.add(tried);
  }

  private nextCondition(): Disturbance[] {
    if (this.conditions.length === 0) this.conditions = conditionsFor(this.setting, this.random);
    return this.conditions.splice(0, 1);
  }

  private soundsIn(turn: Turn, isSpent: (sound: Sound) => boolean): Sound[] {
    const chosen: Sound[] = [];
    let candidates = this.candidatesIn(turn).filter((sound) => !isSpent(sound));
    while (candidates.length > 0 && chosen.length < MOST_SOUNDS_A_TURN) {
      const gains = candidates.map((sound) => this.coverage.gainOf(sound));
      const best = candidates[gains.indexOf(Math.max(...gains))]!;
      this.coverage.add(best);
      chosen.push(best);
      candidates = candidates.filter((sound) => fitsBeside(sound, best));
    }
    return chosen.sort((a, b) => a.atS - b.atS);
  }

  private candidatesIn(turn: Turn): Sound[] {
    const types = soundTypesFor(this.setting.check);
    const candidates: Sound[] = [];
    while (turn.lengthS > 0 && candidates.length < CANDIDATES) {
      const atS = between(this.random, 0, turn.lengthS);
      if (edgesNear(turn, atS).length > 0 || this.random() < FAR_CANDIDATE_SHARE)
        candidates.push({ type: pick(this.random, types), turn: turn.index, atS });
    }
    return candidates;
  }
}
