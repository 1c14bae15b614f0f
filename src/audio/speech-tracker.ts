import { quantile } from '../core/quantile.ts';
import { toSeconds } from '../core/time.ts';
import { blockLevelsDb, meanPower, powerToDb, SILENCE_DB } from './level.ts';
import type { Playout } from './playout.ts';
import { isSpeech, VAD_WINDOW_SAMPLES, type VadStream } from './vad-input.ts';

const BLOCK_SAMPLES = 64;
const BLOCKS_PER_WINDOW = VAD_WINDOW_SAMPLES / BLOCK_SAMPLES;
/** About 5 s: long enough to hold a pause, short enough to follow a change of ambience. */
const FLOOR_WINDOWS = 160;
const FLOOR_REFRESH_WINDOWS = 8;
const OVER_FLOOR_DB = 10;
const UNDER_VOICE_DB = 40;
/** Ambience can hold voices, which Silero calls speech. Over it, only the agent's own level counts. */
const UNDER_VOICE_IN_AMBIENCE_DB = 18;
/** This loud is foreground, even before the floor is known. */
const FOREGROUND_DB = -30;
const VOICE_DECAY_DB_PER_WINDOW = 0.02;
/** Silero is late, so an onset is looked for up to 0.3 s before it. */
const LOOK_BACK_BLOCKS = 75;
const ONSET_GAP_BLOCKS = 15;
const MIN_SPEECH_WINDOWS = 2;
const TAIL = { gapS: 0.14, longestS: 0.35 };

/** Of one window, and of each block in it. */
interface Levels {
  levelDb: number;
  blocksDb: Float32Array;
}

/**
 * Follows one side's speech while a call runs, well enough to take turns by.
 * Verdicts never rest on it: they come from the whole recording.
 */
export class SpeechTracker {
  /** The VAD's answers lag, so quiet is known only up to here. */
  heardUntilS = 0;
  /** Where speech last began after a pause. */
  onsetS: number | undefined;
  lastSoundS: number | undefined;

  private readonly windowsDb: number[] = [];
  private readonly blocksDb: number[] = [];
  private readSamples = 0;
  private windowCount = 0;
  private floorDb = SILENCE_DB;
  private voiceDb = SILENCE_DB;
  private vadSaysSpeech = false;
  private speechWindows = 0;
  private lastSpeechS = 0;

  constructor(
    private readonly vad: VadStream,
    private readonly pauseS: number,
  ) {}

  /** Reads on in `audio`, in whole windows, as far as `untilSample`. */
  follow(audio: Pick<Playout, 'peek'>, untilSample: number): void {
    while (this.readSamples + VAD_WINDOW_SAMPLES <= untilSample) {
      const window = audio.peek(this.readSamples, this.readSamples + VAD_WINDOW_SAMPLES);
      this.readSamples += VAD_WINDOW_SAMPLES;
      const levels = {
        levelDb: powerToDb(meanPower(window)),
        blocksDb: blockLevelsDb(window, BLOCK_SAMPLES),
      };
      this.vad.push(window, (probability) => this.judge(levels, probability));
    }
  }

  /** Whether some audio stands out from the background as this side's voice does. */
  isLoud(samples: Int16Array): boolean {
    const levelsDb = blockLevelsDb(samples, VAD_WINDOW_SAMPLES);
    return levelsDb.some((levelDb) => levelDb > Math.max(this.gateDb(), this.voiceDb - 25));
  }

  private gateDb(): number {
    const hasAmbience = this.floorDb > this.voiceDb - UNDER_VOICE_DB;
    const underVoiceDb = hasAmbience ? UNDER_VOICE_IN_AMBIENCE_DB : UNDER_VOICE_DB;
    const overFloorDb = Math.min(this.floorDb + OVER_FLOOR_DB, Math.max(FOREGROUND_DB, this.voiceDb - 10));
    return Math.max(overFloorDb, this.voiceDb - underVoiceDb);
  }

  private judge({ levelDb, blocksDb }: Levels, probability: number): void {
    this.remember(blocksDb, levelDb);
    this.heardUntilS = toSeconds(++this.windowCount * VAD_WINDOW_SAMPLES);
    this.vadSaysSpeech = isSpeech(probability, this.vadSaysSpeech);
    this.voiceDb -= VOICE_DECAY_DB_PER_WINDOW;

    const isLoud = levelDb > this.gateDb();
    const speaking = this.vadSaysSpeech && isLoud;
    if (isLoud && !speaking) this.followTail();
    this.speechWindows = speaking ? this.speechWindows + 1 : 0;
    if (!speaking) return;
    const afterPause = this.lastSoundS === undefined || this.heardUntilS - this.lastSoundS > this.pauseS;
    if (afterPause && this.speechWindows < MIN_SPEECH_WINDOWS) return;

    this.voiceDb = Math.max(this.voiceDb, levelDb);
    if (afterPause) {
      const onsetS = this.findOnsetS();
      if (this.lastSoundS === undefined || onsetS - this.lastSoundS >= this.pauseS) this.onsetS = onsetS;
    }
    this.lastSoundS = this.lastSpeechS = this.heardUntilS;
  }

  /** Silero lets go before a soft last consonant has ended. */
  private followTail(): void {
    const runsOn = this.heardUntilS - (this.lastSoundS ?? Number.NEGATIVE_INFINITY) <= TAIL.gapS;
    if (runsOn && this.heardUntilS - this.lastSpeechS <= TAIL.longestS) this.lastSoundS = this.heardUntilS;
  }

  private remember(blocksDb: Float32Array, levelDb: number): void {
    for (const blockDb of blocksDb) this.blocksDb.push(blockDb);
    if (this.blocksDb.length > LOOK_BACK_BLOCKS + BLOCKS_PER_WINDOW)
      this.blocksDb.splice(0, BLOCKS_PER_WINDOW);
    // The silence before a stream starts says nothing about its ambience.
    if (this.windowsDb.length === 0 && levelDb === SILENCE_DB) return;
    this.windowsDb.push(levelDb);
    if (this.windowsDb.length > FLOOR_WINDOWS) this.windowsDb.shift();
    if (this.windowsDb.length < FLOOR_WINDOWS / 4 || this.windowCount % FLOOR_REFRESH_WINDOWS === 0) {
      this.floorDb = quantile(this.windowsDb, 0.1)!;
    }
  }

  private findOnsetS(): number {
    const quietestDb = quantile(this.blocksDb, 0.1)!;
    const overFloorDb = Math.min(this.floorDb, quietestDb + 3) + OVER_FLOOR_DB;
    // Speech from a call's very first sample has no floor before it.
    const edgeDb = Math.min(
      Math.max(overFloorDb, this.voiceDb - UNDER_VOICE_DB),
      this.voiceDb - OVER_FLOOR_DB,
    );
    let first = this.blocksDb.length - BLOCKS_PER_WINDOW * MIN_SPEECH_WINDOWS + ONSET_GAP_BLOCKS;
    for (let block = first; block >= 0 && first - block <= ONSET_GAP_BLOCKS; block--) {
      if (this.blocksDb[block]! > edgeDb) first = block;
    }
    return this.heardUntilS - toSeconds((this.blocksDb.length - first) * BLOCK_SAMPLES);
  }
}
