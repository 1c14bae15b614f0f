import type { Said } from '../core/persona.ts';
import type { ScriptLine } from '../core/plan.ts';
import { isCheckIn, isFiller } from '../core/stock-phrases.ts';
import { round3 } from '../core/time.ts';
import type { AgentView, CallerActions } from './caller.ts';
import type { Lines, NextLine } from './lines.ts';

export interface Cue {
  said: Said[];
  /** What the agent has said since the last line. */
  follows: string;
}

/** A line that is ready to be spoken, or why there is none. */
export type Thought = { line: ScriptLine } | { problem: string };

/** A persona's thinking, which is done elsewhere. */
export interface Mind {
  /** It must not block. A new cue takes the place of the last, whose thought is then never given. */
  think(cue: Cue, onThought: (thought: Thought) => void): void;
  /** Its latest thought has been said. */
  commit(): void;
  /** Whether it has said goodbye. */
  readonly isDone: boolean;
}

/** Longer speech has more to it than "are you there?". */
const LONGEST_CHECK_IN = 60;

function withoutCheckIns(pieces: readonly string[]): string {
  return pieces
    .filter((piece, index) => index === 0 || piece.length > LONGEST_CHECK_IN || !isCheckIn(piece))
    .join(' ')
    .trim();
}

/** A persona's lines. It starts on each as soon as the agent's words are in, before it is sure that those were all. */
export class Improviser implements Lines {
  private lineCount = 0;
  private readonly asked: { text: string; endS: number }[] = [];
  private lastLineEndS = 0;
  private isInLine = false;
  private thinking: { pieceCount: number; thought?: Thought; isAwaited?: boolean } | undefined;

  constructor(
    private readonly mind: Mind,
    private readonly actions: Pick<CallerActions, 'log' | 'hangUp'>,
  ) {}

  get isThrough(): boolean {
    return this.mind.isDone;
  }

  anticipate(agent: AgentView): void {
    const pieces = this.isThrough ? undefined : agent.wordsSince(this.lastLineEndS);
    if (pieces?.length && !isFiller(pieces.at(-1)!) && !agent.hasQueuedSound()) this.consider(pieces, agent);
  }

  next(nowS: number, agent: AgentView): NextLine | 'wait' | undefined {
    if (this.isThrough) return undefined;
    const pieces = agent.wordsSince(this.lastLineEndS);
    if (pieces) this.consider(pieces, agent);
    const { thinking } = this;
    if (!thinking || (!pieces && !thinking.isAwaited)) return 'wait';
    const [thought, t_s, line] = [thinking.thought, round3(nowS), this.lineCount + 1];
    if (!thought && !thinking.isAwaited) this.actions.log({ type: 'caller_thinking', t_s, line });
    thinking.isAwaited = true;
    if (!thought) return 'wait';
    if ('line' in thought) return { number: line, line: thought.line };
    this.actions.hangUp('aborted', thought.problem);
    return 'wait';
  }

  nextAtOnce(): undefined {
    return undefined;
  }

  markSaid({ number }: NextLine): void {
    this.mind.commit();
    this.lineCount = number;
    this.isInLine = true;
  }

  noteAsked(text: string, endS: number): void {
    this.asked.push({ text, endS });
    if (this.isInLine) this.lastLineEndS = endS;
    this.isInLine = false;
    this.thinking = undefined;
  }

  /** A line that is due stays as it is, or an agent that checks in on a slow model would never get one. */
  private consider(pieces: readonly string[], agent: AgentView): void {
    if (this.thinking && (this.thinking.isAwaited || this.thinking.pieceCount === pieces.length)) return;
    const said = this.callSoFar(agent);
    if (!said) return;
    const thinking: typeof this.thinking = { pieceCount: pieces.length };
    this.thinking = thinking;
    this.mind.think({ said, follows: withoutCheckIns(pieces) }, (thought) => {
      thinking.thought = thought;
    });
  }

  private callSoFar(agent: AgentView): Said[] | undefined {
    const tails = [0, ...this.asked.map(({ endS }) => endS)].map((fromS) => agent.wordsSince(fromS));
    if (tails.includes(undefined)) return undefined;
    return tails
      .flatMap((tail, index): Said[] => {
        const own = tail!.slice(0, tail!.length - (tails[index + 1]?.length ?? 0));
        return [
          { speaker: 'agent', text: withoutCheckIns(own) },
          { speaker: 'caller', text: this.asked[index]?.text ?? '' },
        ];
      })
      .filter(({ text }) => text !== '');
  }
}
