import type { CallEvent } from '../core/events.ts';
import { listensForWords, type Plan, type Wait } from '../core/plan.ts';
import { round3 } from '../core/time.ts';
import { leavesOut } from '../core/turns.ts';
import { seemsToSay } from '../words/phrases.ts';
import type { AgentView } from './caller.ts';
import type { Lines, NextLine } from './lines.ts';

/** A caller's place in its script, which can wait for what the agent says, or branch on it. */
export class Script implements Lines {
  private linesPassed = 0;
  private lastLineAtS = 0;
  private readonly choices = new Map<number, boolean>();
  private waiting: { wait: Wait; untilS: number; pieceCount: number; isOver: boolean } | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly log: (event: CallEvent) => void,
  ) {}

  get isThrough(): boolean {
    return this.peek() === undefined;
  }

  next(nowS: number, agent: Pick<AgentView, 'wordsSince'>): NextLine | 'wait' | undefined {
    // Asking for words can set a recogniser to work.
    const pieces = listensForWords(this.plan) ? agent.wordsSince(this.lastLineAtS) : [];
    if (!this.choose(nowS, pieces)) return 'wait';
    const next = this.peek();
    return next?.line.wait_for && !this.hasWaited(next.line.wait_for, nowS, pieces) ? 'wait' : next;
  }

  nextAtOnce(nowS: number): NextLine | undefined {
    this.choose(nowS, [], false);
    return this.peek();
  }

  markSaid({ number }: NextLine, atS: number): void {
    this.linesPassed = number;
    this.lastLineAtS = atS;
  }

  private peek(): NextLine | undefined {
    const { script, branches } = this.plan;
    const isLeftOut = (number: number): boolean =>
      [...this.choices].some(([index, heard]) => leavesOut(branches[index]!, heard, number));
    for (let number = this.linesPassed + 1; number <= script.length; number++) {
      if (!isLeftOut(number)) return { number, line: script[number - 1]! };
    }
    return undefined;
  }

  /** Decides the branches that begin at the next line. Returns false if it cannot yet. */
  private choose(nowS: number, pieces: readonly string[] | undefined, mayWait = true): boolean {
    for (const [branch, { first_line, says, wait_for }] of this.plan.branches.entries()) {
      if (this.choices.has(branch) || first_line !== this.peek()?.number) continue;
      if (!pieces || (mayWait && wait_for && !this.hasWaited(wait_for, nowS, pieces))) return false;
      const heard = seemsToSay(pieces.join(' '), says, this.plan.language);
      this.choices.set(branch, heard);
      this.log({ type: 'caller_chose', t_s: round3(nowS), branch, says, heard });
    }
    return true;
  }

  private hasWaited(wait: Wait, nowS: number, pieces: readonly string[] | undefined): boolean {
    const { says, timeout_s } = wait;
    if (this.waiting?.wait !== wait) {
      this.waiting = { wait, untilS: nowS + timeout_s, pieceCount: 0, isOver: false };
    }
    const { waiting } = this;
    if (waiting.isOver || !pieces) return waiting.isOver;
    // Searched only when there are new words, as this runs in every frame.
    const heard =
      pieces.length > waiting.pieceCount && seemsToSay(pieces.join(' '), says, this.plan.language);
    waiting.pieceCount = pieces.length;
    waiting.isOver = heard || nowS >= waiting.untilS;
    if (waiting.isOver) {
      const span = { t_s: round3(this.lastLineAtS), end_s: round3(nowS) };
      this.log({ type: 'caller_waited', ...span, line: this.peek()!.number, says, heard });
    }
    return waiting.isOver;
  }
}
