import { dbToPower, meanPower, powerToDb, SILENCE_DB } from '../../src/audio/level.ts';
import { toInt16 } from '../../src/audio/pcm.ts';
import { quantile } from '../../src/core/quantile.ts';
import { between, randomStream } from '../../src/core/random.ts';

/** The longest echo, and the time that our own audio waits before it plays. */
const MEMORY_MS = 1100;
const USUAL_ECHO_MS = 500;
const SPEAKING_DB = -40;
/** Until the line has been measured, an echo is taken to be no louder than this against the voice. */
const WORST_ECHO_DB = -15;
const OVER_ECHO_DB = 5;
const HOLD_MS = 500;
/** Above the share of frames that a bad line loses. */
const ROOM_QUANTILE = 0.25;

interface Level {
  atMs: number;
  db: number;
}

function loudest(levels: readonly Level[]): number {
  return levels.reduce((peak, { db }) => Math.max(peak, db), SILENCE_DB);
}

/** Mutes what comes in while the agent speaks, unless it is louder than this line's echo can be. */
export class EchoGate {
  private sent: Level[] = [];
  private heard: Level[] = [];
  private echoDb = WORST_ECHO_DB;
  private speakingSinceMs: number | undefined;
  private openUntilMs = 0;
  private readonly random = randomStream('comfort noise');

  noteSent(frame: Int16Array, nowMs: number): void {
    this.sent.push({ atMs: nowMs, db: powerToDb(meanPower(frame)) });
  }

  pass(samples: Int16Array, nowMs: number): Int16Array {
    const db = powerToDb(meanPower(samples));
    const isRecent = ({ atMs }: Level): boolean => atMs > nowMs - MEMORY_MS;
    this.sent = this.sent.filter(isRecent);
    this.heard = [...this.heard.filter(isRecent), { atMs: nowMs, db }];
    const ownDb = loudest(this.sent);
    this.speakingSinceMs = ownDb < SPEAKING_DB ? undefined : (this.speakingSinceMs ?? nowMs);
    if (this.speakingSinceMs === undefined) return samples;

    // Only what has had time to come back counts, or a loud word just sent would make the echo seem weak.
    const echoedDb = loudest(this.sent.filter(({ atMs }) => atMs < nowMs - USUAL_ECHO_MS));
    if (echoedDb > SPEAKING_DB && nowMs - this.speakingSinceMs > MEMORY_MS) {
      this.echoDb = Math.min(this.echoDb, loudest(this.heard) - echoedDb);
    }
    if (db > ownDb + this.echoDb + OVER_ECHO_DB) this.openUntilMs = nowMs + HOLD_MS;
    return nowMs < this.openUntilMs ? samples : this.comfortNoise(samples.length);
  }

  /** As loud as the room. After plain silence, the ears would take the room's chatter for the caller. */
  private comfortNoise(length: number): Int16Array {
    const levelsDb = this.heard.map(({ db }) => db);
    const peak = Math.sqrt(3 * dbToPower(quantile(levelsDb, ROOM_QUANTILE)!));
    return toInt16(Float32Array.from({ length }, () => between(this.random, -peak, peak)));
  }
}
