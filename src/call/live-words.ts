import { Playout } from '../audio/playout.ts';
import type { SpeechTracker } from '../audio/speech-tracker.ts';
import type { VadStream } from '../audio/vad-input.ts';
import type { EventOf } from '../core/events.ts';
import { LONGEST_FILLER_S } from '../core/stock-phrases.ts';
import { round3, toSamples } from '../core/time.ts';

/** Hands some speech to a recogniser that works elsewhere. It must not block. */
export type Recognize = (speech: Int16Array, onText: (text: string) => void) => void;

/** Live edges are rough, so a piece is cut wide. */
const MARGIN_S = 0.12;
/** Speech is noticed up to this long after it began. */
const LOOK_BACK_S = 3;
/** Speech as short as this may be "let me check", which changes what any caller does next. */
export const LONGEST_FILLER_SAMPLES = toSamples(LONGEST_FILLER_S + 2 * MARGIN_S + 0.01);

interface Piece {
  startS: number;
  endS: number;
  text?: string;
  /** Kept until the caller asks for its words. */
  speech?: Int16Array;
}

/** Has each piece of the agent's speech recognised as soon as it ends, or if `isSparing`, a short one when it is asked for. */
export class LiveWords {
  private readonly audio = new Playout();
  private readonly pieces: Piece[] = [];
  private startS: number | undefined;

  constructor(
    private readonly recognize: Recognize,
    private readonly pauseS: number,
    private readonly isSparing = false,
  ) {}

  /** The same stream, which also keeps the audio that goes through it. */
  tap(vad: VadStream): VadStream {
    return {
      push: (window, onResult) => {
        this.audio.push(window, 0);
        vad.push(window, onResult);
      },
      close: () => vad.close(),
    };
  }

  follow({ onsetS = 0, lastSoundS = 0, heardUntilS }: SpeechTracker): void {
    const handledUntilS = this.pieces.at(-1)?.endS ?? 0;
    if (lastSoundS > handledUntilS) this.startS ??= Math.max(handledUntilS, onsetS - MARGIN_S);
    if (this.startS !== undefined && heardUntilS - lastSoundS >= this.pauseS) {
      const piece: Piece = { startS: this.startS, endS: lastSoundS + MARGIN_S };
      this.pieces.push(piece);
      this.startS = undefined;
      const [from, to] = [toSamples(piece.startS), toSamples(piece.endS)];
      if (!this.isSparing || to - from <= LONGEST_FILLER_SAMPLES) piece.speech = this.audio.read(from, to);
      if (!this.isSparing) this.hear(piece);
      // Only the last words before a turn can hold the caller back.
      if (this.pieces.length > 1) this.pieces.at(-2)!.speech = undefined;
    }
    this.audio.forgetBefore(toSamples(this.startS ?? heardUntilS - LOOK_BACK_S));
  }

  since(fromS: number): string[] | undefined {
    const recent = this.pieces.slice(this.pieces.findLastIndex(({ endS }) => endS <= fromS) + 1);
    if (this.startS !== undefined) return undefined;
    const wanted = this.isSparing ? recent.slice(-1) : recent;
    for (const piece of wanted) this.hear(piece);
    return wanted.every(({ text }) => text !== undefined) ? wanted.map(({ text }) => text!) : undefined;
  }

  events(): EventOf<'agent_words'>[] {
    return this.pieces.flatMap(({ startS, endS, text }) =>
      text === undefined ? [] : { type: 'agent_words', t_s: round3(startS), end_s: round3(endS), text },
    );
  }

  private hear(piece: Piece): void {
    const { speech } = piece;
    piece.speech = undefined;
    if (!speech) return;
    this.recognize(speech, (text) => {
      piece.text = text;
    });
  }
}
