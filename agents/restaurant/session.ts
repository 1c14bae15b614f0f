import type { VadStream } from '../../src/audio/vad-input.ts';
import type { Clock } from '../../src/core/clock.ts';
import { FRAME_MS } from '../../src/core/time.ts';
import type { Bookings } from './bookings.ts';
import { type Bug, SLOW_BY_S } from './bugs.ts';
import { Dialog } from './dialog.ts';
import { Ears, type Utterance } from './ears.ts';
import { type AgentLine, Mouth } from './mouth.ts';
import { PHRASES } from './phrases.ts';
import type { Speech } from './speech.ts';
import { isBackchannel } from './understand.ts';

const YIELD_AFTER_S = 0.22;
/** Recognition starts this early in a pause, so that the words are ready if it turns out to end the turn. */
const RECOGNIZE_AFTER_S = 0.25;
const END_OF_TURN_S = 0.8;
const LONGEST_BACKCHANNEL_S = 0.9;
const CHECK_IN_AFTER_MS = 5000;
const MAX_CHECK_INS = 3;

export interface SessionOptions {
  speech: Speech;
  clock: Clock;
  line: AgentLine;
  bookings: Bookings;
  bugs: ReadonlySet<Bug>;
  extraLatencyS: number;
  log(speaker: 'caller' | 'agent', text: string): void;
  onError(error: unknown): void;
}

/** One call from the agent's side: when to listen, when to stop and when to speak. */
export class Session {
  private readonly vad: VadStream;
  private readonly ears: Ears;
  private readonly mouth: Mouth;
  private readonly dialog: Dialog;
  private transcript: { endS: number; text?: string } | undefined;
  /** Whether the utterance in hand began while the agent had the floor. */
  private overlapped: boolean | undefined;
  /** Whether it began over audible speech, not while the reply was still being made. */
  private overReply: boolean | undefined;
  private idleSinceMs = 0;
  private checkIns = 0;
  private running = true;

  constructor(private readonly options: SessionOptions) {
    this.vad = options.speech.openVad();
    this.ears = new Ears(this.vad);
    this.mouth = new Mouth(options.line);
    this.dialog = new Dialog(options.bookings, options.bugs);
    this.say([PHRASES.greeting], 0);
    this.tick();
  }

  hear(samples: Int16Array): void {
    if (this.running) this.ears.push(samples);
  }

  close(): void {
    this.running = false;
    this.vad.close();
  }

  private tick(): void {
    if (!this.running) return;
    const { clock } = this.options;
    const nowMs = clock.nowMs();
    const utterance = this.ears.utterance();
    if (utterance) this.follow(utterance, nowMs);
    if (utterance || this.mouth.isBusy(nowMs)) this.idleSinceMs = nowMs;
    else if (nowMs - this.idleSinceMs >= CHECK_IN_AFTER_MS) this.checkIn();
    this.mouth.pump(nowMs);
    clock.at(nowMs + FRAME_MS, () => this.tick());
  }

  private follow(utterance: Utterance, nowMs: number): void {
    const { bugs } = this.options;
    const hasFloor = this.mouth.isBusy(nowMs);
    this.overlapped ??= hasFloor;
    this.overReply ??= hasFloor && this.mouth.hasBegun;
    const dropsReply = this.overReply && bugs.has('stops-for-backchannels');
    const isHum = this.overlapped && this.ears.isHum(utterance);
    if (hasFloor && utterance.lengthS >= YIELD_AFTER_S) {
      if (isHum && dropsReply) this.mouth.stop(nowMs);
      // Only a pause, as the words may turn out to be "okay".
      if (!isHum && !bugs.has('ignores-barge-in')) this.mouth.pause(nowMs);
    }
    if (utterance.quietS < RECOGNIZE_AFTER_S) return;
    const text = isHum ? '' : this.wordsOf(utterance);
    if (text === undefined) return;

    if (this.overlapped && utterance.lengthS <= LONGEST_BACKCHANNEL_S && isBackchannel(text)) {
      if (dropsReply) this.mouth.stop(nowMs);
      else this.mouth.resume();
      this.finish(utterance);
    } else if (utterance.quietS >= END_OF_TURN_S && !(hasFloor && bugs.has('ignores-barge-in'))) {
      this.answer(text, nowMs);
      this.finish(utterance);
    }
  }

  /** `undefined` until the recogniser has answered. */
  private wordsOf(utterance: Utterance): string | undefined {
    if (this.transcript?.endS !== utterance.endS) {
      const transcript: typeof this.transcript = { endS: utterance.endS };
      this.transcript = transcript;
      const keep = (text: string): void => {
        transcript.text = text;
      };
      this.options.speech.recognize(this.ears.samplesOf(utterance)).then(keep, this.options.onError);
    }
    return this.transcript.text;
  }

  private finish(utterance: Utterance): void {
    this.ears.markHandled(utterance);
    this.overlapped = this.overReply = undefined;
  }

  private answer(text: string, nowMs: number): void {
    const { bugs, log, extraLatencyS } = this.options;
    log('caller', text);
    this.checkIns = 0;
    if (this.overReply && bugs.has('freezes-after-interruption')) {
      this.close();
      return;
    }
    const delayS = extraLatencyS + (bugs.has('slow') ? SLOW_BY_S : 0);
    this.say(this.dialog.respond(text), nowMs + delayS * 1000);
  }

  private checkIn(): void {
    if (this.dialog.isOver || this.options.bugs.has('never-checks-in') || this.checkIns >= MAX_CHECK_INS)
      return;
    this.checkIns++;
    this.say(this.dialog.checkIn(), 0);
  }

  private say(sentences: string[], notBeforeMs: number): void {
    const { speech, clock, log, onError } = this.options;
    log('agent', sentences.join(' '));
    this.mouth.stop(clock.nowMs());
    this.mouth.say(sentences, speech.speak, notBeforeMs).catch(onError);
  }
}
