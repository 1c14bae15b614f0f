import { concat } from '../../src/audio/pcm.ts';
import { FRAME_MS, FRAME_SAMPLES, toSamples } from '../../src/core/time.ts';

/** Sent this far ahead of real time, so that a late timer leaves no hole. */
const LEAD_MS = 80;
const SENTENCE_GAP = new Int16Array(toSamples(0.25));

export interface AgentLine {
  sendAudio(frame: Int16Array): void;
  sendClear(): void;
  hangUp(): void;
}

/** Plays one reply at a time, at real-time pace, as its sentences become ready. */
export class Mouth {
  private audio: Int16Array = new Int16Array(0);
  private position = 0;
  private sentenceEnds: number[] = [];
  private pendingSentences = 0;
  private replyNumber = 0;
  private notBeforeMs = 0;
  private playedUntilMs = 0;
  isPaused = false;

  constructor(private readonly line: Omit<AgentLine, 'hangUp'>) {}

  get hasBegun(): boolean {
    return this.position > 0;
  }

  /** What is left of the sentence that it was in. */
  get restOfSentence(): Int16Array {
    return this.audio.slice(
      this.position,
      this.sentenceEnds.find((end) => end > this.position),
    );
  }

  /** Whether a reply is being made, is playing, or is paused. */
  isBusy(nowMs: number): boolean {
    return this.pendingSentences > 0 || this.position < this.audio.length || nowMs < this.playedUntilMs;
  }

  /** Each sentence is rendered only when the one before it is ready. */
  async say(sentences: readonly (() => Promise<Int16Array>)[], notBeforeMs: number): Promise<void> {
    const reply = ++this.replyNumber;
    this.pendingSentences = sentences.length;
    this.notBeforeMs = notBeforeMs;
    for (const render of sentences) {
      const samples = await render();
      if (reply !== this.replyNumber) return;
      this.audio = concat(this.audio.length > 0 ? [this.audio, SENTENCE_GAP, samples] : [samples]);
      this.sentenceEnds.push(this.audio.length);
      this.pendingSentences--;
    }
  }

  pause(nowMs: number): void {
    this.isPaused = true;
    if (nowMs >= this.playedUntilMs) return;
    this.line.sendClear();
    this.position = Math.max(0, this.position - toSamples((this.playedUntilMs - nowMs) / 1000));
    this.playedUntilMs = nowMs;
  }

  resume(): void {
    this.isPaused = false;
  }

  stop(nowMs: number): void {
    this.pause(nowMs);
    this.replyNumber++;
    this.audio = new Int16Array(0);
    this.sentenceEnds = [];
    this.position = this.pendingSentences = 0;
    this.isPaused = false;
  }

  pump(nowMs: number, leadMs = LEAD_MS): void {
    if (this.isPaused || nowMs < this.notBeforeMs) return;
    while (this.position < this.audio.length && this.playedUntilMs < nowMs + leadMs) {
      const frame = new Int16Array(FRAME_SAMPLES);
      frame.set(this.audio.subarray(this.position, this.position + FRAME_SAMPLES));
      this.line.sendAudio(frame);
      this.position = Math.min(this.audio.length, this.position + FRAME_SAMPLES);
      this.playedUntilMs = Math.max(this.playedUntilMs, nowMs) + FRAME_MS;
    }
  }
}
