import { biquad } from '../../src/audio/biquad.ts';
import { blockLevelsDb, loudestDb } from '../../src/audio/level.ts';
import { concat } from '../../src/audio/pcm.ts';
import { Playout } from '../../src/audio/playout.ts';
import { SpeechTracker } from '../../src/audio/speech-tracker.ts';
import { VAD_WINDOW_SAMPLES, type VadStream } from '../../src/audio/vad-input.ts';
import { toSamples } from '../../src/core/time.ts';

const PAUSE_S = 0.2;
const MARGIN_S = 0.15;
const KEPT_S = 30;
const QUIET_UNDER_PEAK_DB = 40;
const KEPT_QUIET_BLOCKS = 5;
const LONGEST_HUM_S = 0.7;
const HUM_TOP_HZ = 900;
const HUM_BRIGHTNESS_DB = -19;
/** The loudest moment of a usual caller, and how far under the caller's somebody across the room is. */
const USUAL_PEAK_DB = -14;
const DISTANT_DB = 9;

/** What the caller has said since the agent last dealt with it. */
export interface Utterance {
  startS: number;
  endS: number;
  lengthS: number;
  quietS: number;
  /** The length of its last part, if it has a pause in it. */
  afterPauseS?: number;
}

function peakDb(audio: Int16Array): number {
  return loudestDb(blockLevelsDb(audio, VAD_WINDOW_SAMPLES));
}

/** Follows the caller's voice. Its times count the caller's samples, so late frames delay it and nothing more. */
export class Ears {
  private readonly audio = new Playout();
  private readonly tracker: SpeechTracker;
  private handledUntilS = 0;
  private startS: number | undefined;
  private callerPeakDb = USUAL_PEAK_DB;

  constructor(vad: VadStream) {
    this.tracker = new SpeechTracker(vad, PAUSE_S);
  }

  push(samples: Int16Array): void {
    this.audio.push(samples, 0);
    this.tracker.follow(this.audio, this.audio.endSample);
    this.audio.forgetBefore(this.audio.endSample - toSamples(KEPT_S));
  }

  utterance(): Utterance | undefined {
    const { onsetS = 0, lastSoundS = 0, heardUntilS } = this.tracker;
    if (lastSoundS <= this.handledUntilS) return undefined;
    this.startS ??= Math.max(onsetS, this.handledUntilS);
    return {
      startS: this.startS,
      endS: lastSoundS,
      lengthS: lastSoundS - this.startS,
      quietS: heardUntilS - lastSoundS,
      afterPauseS: onsetS > this.startS ? lastSoundS - onsetS : undefined,
    };
  }

  markHandled({ endS }: Utterance): void {
    this.handledUntilS = endS;
    this.startS = undefined;
  }

  samplesOf({ startS, endS }: Utterance): Int16Array {
    return this.audio.read(
      toSamples(Math.max(0, startS - MARGIN_S, endS - KEPT_S)),
      toSamples(endS + MARGIN_S),
    );
  }

  /** The recogniser takes a long pause for the end, and drops what follows. */
  speechOf(utterance: Utterance): Int16Array {
    const samples = this.samplesOf(utterance);
    const levelsDb = blockLevelsDb(samples, VAD_WINDOW_SAMPLES);
    const quietDb = loudestDb(levelsDb) - QUIET_UNDER_PEAK_DB;
    const isNearSound = (block: number): boolean =>
      loudestDb(levelsDb.subarray(Math.max(0, block - KEPT_QUIET_BLOCKS), block + KEPT_QUIET_BLOCKS + 1)) >
      quietDb;
    const kept = [...levelsDb.keys()].filter(isNearSound);
    return concat(
      kept.map((block) => samples.subarray(block * VAD_WINDOW_SAMPLES, (block + 1) * VAD_WINDOW_SAMPLES)),
    );
  }

  /** Takes an utterance's level for the caller's own. */
  learnLevel(utterance: Utterance): void {
    this.callerPeakDb = peakDb(this.samplesOf(utterance));
  }

  isDistant(utterance: Utterance): boolean {
    return peakDb(this.samplesOf(utterance)) < this.callerPeakDb - DISTANT_DB;
  }

  /** A closed mouth lets almost nothing out above 900 Hz. Any word does. */
  isHum(utterance: Utterance): boolean {
    if (utterance.lengthS > LONGEST_HUM_S) return false;
    const samples = this.samplesOf(utterance);
    const [first, second] = [biquad('high', HUM_TOP_HZ), biquad('high', HUM_TOP_HZ)];
    const bright = samples.map((sample) => second(first(sample)));
    return peakDb(bright) - peakDb(samples) < HUM_BRIGHTNESS_DB;
  }
}
