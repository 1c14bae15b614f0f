import type { ProfileName } from '../core/profiles.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { variantOf } from '../scenario/scenarios.ts';
import { type Disturbance, isSound, type Sound } from './kinds.ts';
import { anchorAt, type Turn } from './turn-map.ts';

type Data = Record<string, unknown>;

/** One call to try. */
export interface Case {
  disturbances: Disturbance[];
  /** The turns whose lines are said, and nothing else of the scenario. By default all of it, as it is written. */
  turns?: number[];
}

/** None gives a script's agent anything new to act on, so the next line still fits. */
const WORDS: Record<string, string> = {
  connect: 'Hello, is anybody there?',
  thinking_gap: 'If you would be so kind.',
};
const USUAL_WORDS = 'Sorry, could you say that again?';

export function eventId(index: number): string {
  return `hunt-${index + 1}`;
}

/** Whether a scenario is judged by what its whole script achieves. */
export function hasGoal({ expectations: { facts, must_say, state } }: Scenario): boolean {
  return facts.length + must_say.length > 0 || state !== undefined;
}

/** Writes each case as a scenario, so that the file of a bug is the very thing that was tested. */
export class Author {
  /** With none of its own chaos, unless its goal may depend on that. */
  readonly clean: Scenario;
  private turns: readonly Turn[] = [];
  private thresholds: Data = {};

  constructor(
    given: Scenario,
    private readonly profile: ProfileName | undefined,
  ) {
    const { id, agent, trials, chaos, ...rest } = given.written;
    this.clean = variantOf(given, given.id, hasGoal(given) && chaos ? { ...rest, chaos } : rest);
  }

  get speaksEnglish(): boolean {
    return this.clean.language === 'en' && this.clean.probe.say !== undefined;
  }

  /** What the clean calls showed. */
  learn(turns: readonly Turn[], thresholds: Data): void {
    this.turns = turns;
    this.thresholds = thresholds;
  }

  /** A turn's line, as an event names a sound. */
  soundOfLine({ line = 1 }: Turn): { say?: string; audio?: string } {
    const { say, audio } = this.clean.script[line - 1]!;
    return { say, audio };
  }

  scenarioOf(id: string, { disturbances, turns }: Case): Scenario {
    const { chaos = {}, caller, expect = {}, ...rest } = this.clean.written as Record<string, Data>;
    const { entities_spoken, must_say, state, ...rules } = expect;
    const { style, ...manner } = caller!;
    const ownChaos = turns ? {} : chaos;
    const events = [
      ...((ownChaos.events ?? []) as Data[]),
      ...disturbances.map((disturbance, i) => this.eventOf(disturbance, eventId(i), turns)),
    ];
    const thresholds = { ...(expect.thresholds as Data), ...this.thresholds };
    const data = {
      ...rest,
      caller: turns ? { ...manner, script: turns.map((index) => this.stepOf(this.turns[index]!)) } : caller,
      chaos: { ...ownChaos, events },
      expect: { ...(turns ? rules : expect), profile: this.profile ?? expect.profile, thresholds },
    };
    return variantOf(this.clean, id, JSON.parse(JSON.stringify(data)));
  }

  private stepOf({ line }: Turn): string | Data {
    const { say, audio, text, wait_for } = this.clean.script[line! - 1]!;
    return say && !wait_for
      ? say
      : { say, audio, text, wait_for: wait_for?.says, timeout_s: wait_for?.timeout_s };
  }

  private eventOf(disturbance: Disturbance, id: string, kept: readonly number[] | undefined): Data {
    const { type, turn: index, params } = disturbance;
    if (index === undefined) return { [type]: { id, ...params } };
    // Replies are counted as they come, and lines as they are written.
    const reply = kept ? kept.indexOf(index) + 1 : index;
    const line = kept ? reply : this.turns[index]!.line;
    if (!isSound(disturbance)) return { [type]: { id, turn: line, ...params } };
    const { on, ...timing } = anchorAt(this.turns[index]!, disturbance.atS);
    const turns: Data = { connect: undefined, greeting: undefined, thinking_gap: line };
    const turn = on in turns ? turns[on] : reply;
    return { [type]: { id, on, turn, ...timing, ...this.wordsOf(disturbance, on), ...params } };
  }

  /** In another language, or in a voice from files, the caller says a line over again. */
  private wordsOf({ type, turn }: Sound, anchor: string): Data {
    if (type !== 'barge_in') return {};
    return this.speaksEnglish ? { say: WORDS[anchor] ?? USUAL_WORDS } : this.soundOfLine(this.turns[turn]!);
  }
}
