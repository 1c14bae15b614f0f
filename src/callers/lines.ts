import type { ScriptLine } from '../core/plan.ts';
import type { AgentView } from './caller.ts';

export interface NextLine {
  /** From 1, as the script is written. */
  number: number;
  line: ScriptLine;
}

/** Where a caller's lines come from: a script, or a persona. */
export interface Lines {
  /** Whether no line can follow the last one that was said. */
  readonly isThrough: boolean;
  /** The line to say now, `undefined` at the end, or `'wait'` if it is not known yet. */
  next(nowS: number, agent: AgentView): NextLine | 'wait' | undefined;
  /** The next line of an agent that never stops, and so gives no words to go by. */
  nextAtOnce(nowS: number): NextLine | undefined;
  markSaid(next: NextLine, atS: number): void;
  /** Told in each frame in which the agent has answered and may be done. */
  anticipate?(agent: AgentView): void;
  /** Told of all that the caller asks, in a line or not. */
  noteAsked?(text: string, endS: number): void;
}
