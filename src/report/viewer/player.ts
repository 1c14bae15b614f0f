import { useEffect, useState } from 'preact/hooks';
import { SIDES, type Side } from '../../core/sides.ts';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { decodePiece } from './mp3.ts';

const PIECE_S = 15;
const START_DELAY_S = 0.03;
/** Enough to tell the sides apart, and still heard on one earphone. */
const PAN = 0.4;

interface Output {
  context: AudioContext;
  input: AudioNode;
  gains: Record<Side, GainNode>;
}

interface Playback {
  untilS: number;
  /** The context's time at which the recording's 0 would sound. Absent until the first piece is decoded. */
  originS?: number;
  sources: AudioBufferSourceNode[];
}

function openOutput(): Output {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE_HZ });
  const input = new ChannelSplitterNode(context, { numberOfOutputs: SIDES.length });
  const gains = { caller: new GainNode(context), agent: new GainNode(context) };
  SIDES.forEach((side, channel) => {
    const panner = new StereoPannerNode(context, { pan: channel === 0 ? -PAN : PAN });
    input.connect(gains[side], channel).connect(panner).connect(context.destination);
  });
  return { context, input, gains };
}

/** The time of what is leaving the loudspeaker now. `currentTime` is ahead of it by the output's latency. */
function heardTimeS(context: AudioContext): number {
  const { contextTime = 0, performanceTime } = context.getOutputTimestamp();
  if (!performanceTime) return context.currentTime;
  return Math.min(context.currentTime, contextTime + (performance.now() - performanceTime) / 1000);
}

/** Plays the call on show, on the recording's time line. */
export class Player {
  readonly muted: Record<Side, boolean> = { caller: false, agent: false };
  /** Told of each jump and each stop. */
  onMove: () => void = () => {};
  private mp3: Uint8Array | undefined;
  private durationS = 0;
  private restS = 0;
  private output: Output | undefined;
  private playback: Playback | undefined;

  get isPlaying(): boolean {
    return this.playback !== undefined;
  }

  get timeS(): number {
    if (this.playback?.originS === undefined) return this.restS;
    const { originS, untilS } = this.playback;
    return Math.min(untilS, Math.max(this.restS, heardTimeS(this.output!.context) - originS));
  }

  load(mp3: Uint8Array | undefined, durationS: number): void {
    this.stop();
    [this.mp3, this.durationS, this.restS] = [mp3, durationS, 0];
  }

  seek(timeS: number): void {
    const wasPlaying = this.isPlaying;
    this.stop();
    this.restS = Math.min(this.durationS, Math.max(0, timeS));
    if (wasPlaying && this.restS < this.durationS) this.play();
    this.onMove();
  }

  play(untilS = this.durationS): void {
    this.stop();
    if (!this.mp3) return;
    if (this.restS >= this.durationS) this.restS = 0;
    this.output ??= openOutput();
    this.applyMutes();
    this.playback = { untilS: Math.min(untilS, this.durationS), sources: [] };
    void this.queue(this.playback, this.mp3, this.restS);
  }

  playFrom(timeS: number): void {
    this.seek(timeS);
    this.play();
  }

  pause(): void {
    this.stop();
    this.onMove();
  }

  toggle(): void {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  toggleMute(side: Side): void {
    this.muted[side] = !this.muted[side];
    this.applyMutes();
  }

  private applyMutes(): void {
    if (!this.output) return;
    for (const side of SIDES) this.output.gains[side].gain.value = this.muted[side] ? 0 : 1;
  }

  private stop(): void {
    this.restS = this.timeS;
    for (const source of this.playback?.sources ?? []) source.stop();
    this.playback = undefined;
  }

  /** Queues one piece, and the next as soon as the one before has ended. */
  private async queue(playback: Playback, mp3: Uint8Array, fromS: number): Promise<void> {
    const { context, input } = this.output!;
    const toS = Math.min(fromS + PIECE_S, playback.untilS);
    const [{ buffer, offsetS }] = await Promise.all([
      decodePiece(context, mp3, fromS, toS),
      context.resume(),
    ]);
    if (playback !== this.playback) return;
    playback.originS ??= context.currentTime + START_DELAY_S - fromS;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(input);
    source.start(playback.originS + fromS, offsetS, Math.max(0, toS - fromS));

    const before = playback.sources.at(-1);
    playback.sources = before ? [before, source] : [source];
    if (toS >= playback.untilS) source.onended = () => this.finish(playback);
    else if (before) before.onended = () => void this.queue(playback, mp3, toS);
    else await this.queue(playback, mp3, toS);
  }

  private finish(playback: Playback): void {
    if (playback !== this.playback) return;
    this.playback = undefined;
    this.restS = playback.untilS;
    this.onMove();
  }
}

/** Something about the player, read again on every screen frame. A component is drawn again only when it changes. */
export function useFollowed<T>(read: () => T, inputs: readonly unknown[]): T {
  const [value, setValue] = useState(read);
  useEffect(() => {
    let frame = 0;
    const follow = (): void => {
      setValue(read());
      frame = requestAnimationFrame(follow);
    };
    follow();
    return () => cancelAnimationFrame(frame);
  }, inputs);
  return value;
}
