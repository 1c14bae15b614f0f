// An agent that takes turns well, but for a race that can be put anywhere. Like the scripted agent, it shares no code
// with Callback and runs on any clock.

const RATE_HZ = 16_000;
const FRAME_MS = 20;
const PAUSE_AFTER_MS = 240;
const RESUME_AFTER_MS = 300;
/** A cough or an "mm-hmm" is shorter. */
const WORDS_MS = 900;
const CHECK_IN_AFTER_MS = 6500;

const DEFAULTS = {
  /** The quiet that ends the caller's turn, and the time from then to the reply. */
  endpointS: 0.8,
  thinkS: 0.2,
  /** Added to `thinkS` before each reply. */
  jitterS: () => 0,
  greetAfterS: 0.6,
  /** The level of a frame that it takes for the caller. */
  threshold: 700,
  /** Whether words of this length are the caller's next line. Others get the last reply again. */
  isLine: () => true,
  /** Each is `{ edge, fromS, toS, effect }`, with a `turn` or a `sound` if it opens only to those. */
  races: [],
};

const toMs = (samples) => (samples * 1000) / RATE_HZ;

function levelOf(frame) {
  let energy = 0;
  for (const sample of frame) energy += sample * sample;
  return Math.sqrt(energy / frame.length);
}

/** A reply is `{ samples }`, with `pauseS: [from, to]` if it waits for a tool call after a filler. */
export class RaceAgent {
  constructor(clock, line, options) {
    Object.assign(this, { clock, line, options: { ...DEFAULTS, ...options } });
    this.turn = 0;
    this.schedule(clock.nowMs(), clock.nowMs() + 1000 * this.options.greetAfterS);
  }

  close() {
    this.closed = true;
  }

  get reply() {
    const { greeting, replies } = this.options;
    return this.turn === 0 ? greeting : replies[(this.turn - 1) % replies.length];
  }

  at(deadlineMs, task) {
    this.clock.at(deadlineMs, () => this.closed || task());
  }

  schedule(askedMs, startMs) {
    const speech = { waitMs: startMs - askedMs, startMs, state: 'due' };
    this.speech = speech;
    this.at(startMs, () => this.speech === speech && speech.state === 'due' && this.play(0));
  }

  play(fromMs) {
    Object.assign(this.speech, { state: 'playing', startMs: this.clock.nowMs() - fromMs });
    const { speech, reply, options } = this;
    const { startMs } = speech;
    this.line.audio(reply.samples.subarray(Math.round((fromMs * RATE_HZ) / 1000)));
    this.at(startMs + toMs(reply.samples.length) + CHECK_IN_AFTER_MS, () => {
      const isIdle =
        this.speech === speech && speech.startMs === startMs && speech.state === 'playing' && !this.sound;
      if (isIdle) this.line.audio(options.checkIn ?? options.greeting.samples);
    });
  }

  /** How far a moment is past each edge of the present turn, in seconds. */
  offsetsS(nowMs) {
    const { samples, pauseS = [] } = this.reply;
    const intoS = (nowMs - this.speech.startMs) / 1000;
    return {
      line_end: intoS + this.speech.waitMs / 1000,
      reply_start: intoS,
      filler_end: intoS - pauseS[0],
      result_start: intoS - pauseS[1],
      reply_end: intoS - toMs(samples.length) / 1000,
    };
  }

  raceAt(nowMs) {
    if (!['due', 'playing'].includes(this.speech.state)) return undefined;
    const offsetsS = this.offsetsS(nowMs);
    return this.options.races.find(
      ({ edge, fromS, toS, turn = this.turn }) =>
        turn === this.turn && offsetsS[edge] >= fromS && offsetsS[edge] < toS,
    );
  }

  hear(frame) {
    if (this.closed || levelOf(frame) < this.options.threshold) return;
    const nowMs = this.clock.nowMs();
    if (!this.sound) {
      this.sound = { startMs: nowMs, race: this.raceAt(nowMs) };
      if (this.speech.state === 'due') this.speech.state = 'owed';
    }
    const { sound, speech } = this;
    const endMs = nowMs + FRAME_MS;
    sound.endMs = endMs;
    const lengthMs = endMs - sound.startMs;
    const isPlaying = speech.state === 'playing' && nowMs - speech.startMs < toMs(this.reply.samples.length);
    if (isPlaying && lengthMs >= PAUSE_AFTER_MS && sound.race?.effect !== 'talks_on') {
      Object.assign(speech, { state: 'paused', playedMs: nowMs - speech.startMs });
      this.line.clear();
    }
    const whenStillQuiet = (afterMs, task) => this.at(endMs + afterMs, () => sound.endMs === endMs && task());
    if (lengthMs < WORDS_MS) whenStillQuiet(RESUME_AFTER_MS, () => this.goOn(sound));
    whenStillQuiet(1000 * this.options.endpointS, () => this.endTurn(sound));
  }

  goOn({ race }) {
    if (this.speech.state !== 'paused') return;
    if (race?.effect === 'drops_reply') this.speech.state = 'dropped';
    else this.play(this.speech.playedMs);
    // That sound is dealt with, so a next one does not add up with it to words.
    this.sound = undefined;
  }

  endTurn(sound) {
    const { startMs, endMs, race } = sound;
    const { thinkS, jitterS, isLine } = this.options;
    const hasWords = endMs - startMs >= WORDS_MS;
    const effect = race && (!race.sound || (race.sound === 'words') === hasWords) ? race.effect : undefined;
    if (this.sound === sound) this.sound = undefined;
    if (effect === 'hangs_up') this.line.hangUp();
    if (effect === 'freezes') this.close();
    if (!hasWords && this.speech.state !== 'owed') return;
    if (this.speech.state === 'playing' && race?.effect === 'talks_on') this.line.clear();
    const isSameTurn = this.speech.state === 'owed' || this.speech.state === 'paused';
    if (hasWords && !isSameTurn && isLine((endMs - startMs) / 1000)) this.turn++;
    this.schedule(endMs, this.clock.nowMs() + 1000 * (thinkS + jitterS() + (effect === 'stalls' ? 2.5 : 0)));
  }
}
