import { printable } from '../core/text.ts';
import { isPattern } from '../words/patterns.ts';
import { directionOf, keysIn } from './directions.ts';

export type Data = Record<string, unknown>;

/** A scenario file that is yet to be written. */
export interface NewScenario {
  name: string;
  data: Data;
  /** What its source had and it has not. */
  leftOut: string[];
}

interface Step {
  say?: string;
  press?: string;
  wait_for?: string;
}

const BRACKETED = /\[([^\]]*)\]|\((\p{Ll}[^)]*)\)|\*(\p{L}[^*]*)\*/gu;
const SPOKEN =
  /^(?:says?|speaks?)\s*:?\s*["“](.*)["”]\.?$|^(?:says?|speaks?)\s*:\s*(.*)$|^["“]([^"“”]*)["”]$/is;

/** Text that a scenario must search for as it is, even if it looks like a pattern. */
export function literally(text: string): string {
  return isPattern(text) ? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : text;
}

export function unquoted(text: string): string {
  const [, ...inner] = SPOKEN.exec(text.trim()) ?? [];
  return (inner.find((part) => part !== undefined) ?? text).trim();
}

/** Puts one test together from its steps, in whatever format they came. */
export class TestBuilder {
  readonly caller: Data = {};
  readonly chaos: Data = {};
  private readonly steps: Step[] = [];
  private readonly events: Data[] = [];
  private readonly lists = { must_say: [], must_not: [], should: [], should_not: [] } as Record<
    string,
    unknown[]
  >;
  private readonly leftOut = new Set<string>();
  /** What the agent must say in answer to the last step. */
  private awaited: string[] = [];

  constructor(readonly name: string) {}

  get lineCount(): number {
    return this.steps.length;
  }

  /** Names the step that an expectation is about, for a judge who sees the whole call. */
  get occasion(): string {
    const { say, press } = this.steps.at(-1) ?? {};
    if (press !== undefined) return `After the caller presses ${press}: `;
    return say === undefined ? '' : `After the caller says "${printable(say, 80)}": `;
  }

  leaveOut(what: string): void {
    this.leftOut.add(what);
  }

  /** Words as they were spoken. */
  say(words: string): void {
    const say = words.replace(/\s+/g, ' ').trim();
    if (/[\p{L}\p{N}]/u.test(say)) this.add({ say });
  }

  press(written: string): void {
    const press = keysIn(written) ?? keysIn(`press ${written}`);
    if (press) this.add({ press });
    else this.leaveOut(`"${printable(written, 60)}", which is no keys of a keypad`);
  }

  /** A step as a person or a model writes one: words, keys, or either with stage directions. */
  act(written: string): void {
    const text = written.trim();
    if (keysIn(text)) this.press(text);
    else if (!this.direct(text, true)) {
      const directions = [...text.matchAll(BRACKETED)].map(([, ...inner]) => inner.join(''));
      const words = unquoted(text.replace(BRACKETED, ' '));
      for (const direction of directions.filter((one) => !keysIn(one)))
        if (!this.direct(direction, false))
          this.leaveOut(`the stage direction "${printable(direction, 60)}"`);
      this.say(words);
      for (const direction of directions.filter(keysIn)) this.press(direction);
      if (/^\d+$/.test(text)) this.leaveOut(`whether "${text}" is keys to press: it is spoken`);
    }
  }

  /** Said over the agent's answer to the last step. */
  interrupt(say: string, afterS: number): void {
    const where = this.lineCount === 0 ? { on: 'greeting' } : { on: 'agent_reply', turn: this.lineCount };
    this.events.push({ barge_in: { ...where, after_s: afterS, say } });
  }

  /** A phrase or pattern that the agent must say before the next step. */
  expect(says: string): void {
    this.awaited.push(says);
  }

  require(says: string): void {
    this.lists.must_say!.push(says);
  }

  forbid(says: string): void {
    this.lists.must_not!.push({ says });
  }

  judge(kind: 'should' | 'should_not', text: string, threshold?: string): void {
    this.lists[kind]!.push(threshold === undefined ? text : { text, threshold });
  }

  build(): NewScenario {
    const script = this.steps.map((step) => (step.say && !step.wait_for ? step.say : step));
    const lists = { ...this.lists, must_say: [...this.lists.must_say!, ...this.awaited] };
    const isDue = ({ silence }: Data): boolean =>
      !silence || (silence as { turn: number }).turn <= script.length;
    if (!this.events.every(isDue)) this.leaveOut('a silence after the last step');
    const events = this.events.filter(isDue);
    const filled = (data: Data): Data | undefined => {
      const entries = Object.entries(data).filter(([, value]) => value !== undefined && String(value) !== '');
      return entries.length > 0 ? Object.fromEntries(entries) : undefined;
    };
    const data = {
      caller: filled({ ...this.caller, script }) ?? {},
      chaos: filled({ ...this.chaos, events }),
      expect: filled(lists),
    };
    return { name: this.name, data, leftOut: [...this.leftOut] };
  }

  /** A step can wait for one phrase. Any others must come somewhere in the call. */
  private add(step: Step): void {
    const wait_for = this.awaited.pop();
    for (const says of this.awaited.splice(0)) this.require(says);
    this.steps.push(wait_for === undefined ? step : { wait_for, ...step });
  }

  /** Returns whether some words were a direction that has its place in a scenario. */
  private direct(text: string, isBare: boolean): boolean {
    const direction = directionOf(text, isBare);
    if (direction?.silenceS)
      this.events.push({ silence: { turn: this.lineCount + 1, duration_s: direction.silenceS } });
    if (direction?.bed) this.chaos.noise ??= { bed: direction.bed, snr_db: 15 };
    if (direction?.coughs && this.lineCount > 0)
      this.events.push({ cough: { on: 'agent_reply', turn: this.lineCount } });
    return direction !== undefined && !(direction.coughs && this.lineCount === 0);
  }
}
