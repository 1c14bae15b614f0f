import { blockLevelsDb, loudestDb, meanPower, powerToDb } from '../audio/level.ts';
import { Mix } from '../audio/mix.ts';
import { SpeechTracker } from '../audio/speech-tracker.ts';
import type { VadStream } from '../audio/vad-input.ts';
import type { AgentView } from '../callers/caller.ts';
import type { CallEvent, EventOf } from '../core/events.ts';
import { FRAME_S, FRAME_SAMPLES, round3, toSamples, toSeconds } from '../core/time.ts';
import type { LiveWords } from './live-words.ts';
import { PaceMeter } from './pace-meter.ts';

/** An agent that sends a frame for each of ours answers our late frames within this time. */
const CATCH_UP_SAMPLES = toSamples(0.01);
/** A paced track's audio comes up to this long after it began to play. */
const TRACK_LAG_SAMPLES = toSamples(0.015);
const SPEECH_RANGE_DB = 20;
const LOOK_AHEAD_SAMPLES = toSamples(3);

/** Audio that we read late because we had stalled. */
interface Backlog {
  stallSamples: number;
  releaseSample: number;
  pieces: { samples: Int16Array; readSample: number }[];
}

/** The agent's side of a live call: what is played, when, and whether it is speech. */
export class AgentSide implements AgentView {
  readonly mix = new Mix();
  private readonly playout = this.mix.queue;
  private readonly tracker: SpeechTracker;
  private readonly paceMeter = new PaceMeter();
  private backlog: Backlog | undefined;
  private nowSample = 0;

  constructor(
    vad: VadStream,
    readonly words: LiveWords,
    pauseS: number,
  ) {
    this.tracker = new SpeechTracker(words.tap(vad), pauseS);
  }

  get heardUntilS(): number {
    return this.tracker.heardUntilS;
  }

  get onsetS(): number | undefined {
    return this.tracker.onsetS;
  }

  get lastSoundS(): number | undefined {
    return this.tracker.lastSoundS;
  }

  /** False while audio from the past may still be placed. */
  get isSettled(): boolean {
    return this.backlog === undefined;
  }

  isSounding(): boolean {
    return this.tracker.isLoud(this.mix.peek(this.nowSample - FRAME_SAMPLES, this.nowSample));
  }

  hasQueuedSound(): boolean {
    const endSample = Math.min(this.playout.endSample, this.nowSample + LOOK_AHEAD_SAMPLES);
    return endSample > this.nowSample && this.tracker.isLoud(this.playout.peek(this.nowSample, endSample));
  }

  wordsSince(fromS: number): string[] | undefined {
    return this.words.since(fromS);
  }

  /** How the agent's audio stood when the call ended. */
  leftAt(
    endSample: number,
  ): Pick<EventOf<'ended'>, 'unplayed_s' | 'unplayed_speech_s' | 'last_sent_db' | 'pace'> {
    const { endSample: queueEnd } = this.playout;
    let speechFrames = 0;
    for (let from = endSample; from < queueEnd; from += FRAME_SAMPLES) {
      if (this.tracker.isLoud(this.playout.peek(from, from + FRAME_SAMPLES))) speechFrames++;
    }
    return {
      unplayed_s: round3(this.queuedS(endSample)),
      unplayed_speech_s: round3(speechFrames * FRAME_S),
      last_sent_db: round3(powerToDb(meanPower(this.playout.peek(queueEnd - FRAME_SAMPLES, queueEnd)))),
      pace: this.paceMeter.pace,
    };
  }

  queuedS(atSample: number): number {
    const backlogSamples = this.backlogSamples();
    return toSeconds(Math.max(0, this.playout.endSample - atSample) + backlogSamples);
  }

  /** From here until just after `nowSample`, what arrives may have been sent up to `stallSamples` ago. */
  noteStall(stallSamples: number, nowSample: number): void {
    this.backlog ??= { stallSamples, releaseSample: nowSample + CATCH_UP_SAMPLES, pieces: [] };
  }

  receive(samples: Int16Array, nowSample: number): void {
    this.paceMeter.arrived(samples.length, nowSample);
    if (this.backlog) this.backlog.pieces.push({ samples, readSample: nowSample });
    else this.playout.push(samples, nowSample);
  }

  clear(nowSample: number): CallEvent {
    this.settle();
    const dropped = this.playout.clear(nowSample);
    const levelsDb = blockLevelsDb(dropped, FRAME_SAMPLES);
    const peakDb = loudestDb(levelsDb);
    return {
      type: 'clear',
      t_s: round3(toSeconds(nowSample)),
      dropped_s: round3(toSeconds(dropped.length)),
      dropped_speech_s: round3(
        levelsDb.filter((levelDb) => levelDb > peakDb - SPEECH_RANGE_DB).length * FRAME_S,
      ),
      dropped_peak_db: round3(peakDb),
    };
  }

  /** Moves on to the frame that starts at `frameSample`, and hands what has played to the VAD. */
  advance(frameSample: number, nowSample: number): void {
    this.settleIfDue(nowSample);
    this.nowSample = frameSample - (this.mix.hasTracks ? TRACK_LAG_SAMPLES : 0);
    if (this.isSettled) this.tracker.follow(this.mix, this.nowSample);
    this.words.follow(this.tracker);
  }

  settleIfDue(nowSample: number): void {
    if (this.backlog && nowSample > this.backlog.releaseSample) this.settle();
  }

  /**
   * Places a backlog as if it had come at an even pace during the stall. Playing it from the moment
   * we read it would leave a gap, and a queue that made every later reply look slow.
   */
  settle(): void {
    const lengthSamples = this.backlogSamples();
    const { pieces = [], stallSamples = 0 } = this.backlog ?? {};
    this.backlog = undefined;
    if (pieces.length === 0) return;
    const startSample = Math.max(
      pieces[0]!.readSample - stallSamples,
      pieces.at(-1)!.readSample - lengthSamples,
      0,
    );
    for (const { samples } of pieces) this.playout.push(samples, startSample);
  }

  private backlogSamples(): number {
    return this.backlog?.pieces.reduce((sum, { samples }) => sum + samples.length, 0) ?? 0;
  }
}
