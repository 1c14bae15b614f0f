import type { VadStream } from '../../src/audio/vad-input.ts';
import type { Clock } from '../../src/core/clock.ts';
import { FRAME_MS, FRAME_SAMPLES, toSamples } from '../../src/core/time.ts';
import { type Bugs, slownessS } from './bugs.ts';
import { type Conversation, LOOK_UP } from './conversation.ts';
import { damaged, isStalled } from './damage.ts';
import { Ears, type Utterance } from './ears.ts';
import { EchoGate } from './echo-gate.ts';
import { type AgentLine, Mouth } from './mouth.ts';
import type { Speech } from './speech.ts';
import { isBackchannel } from './understand.ts';

const YIELD_AFTER_S = 0.22;
/** Recognition starts this early in a pause, so that the words are ready if it turns out to end the turn. */
const RECOGNIZE_AFTER_S = 0.25;
const END_OF_TURN_S = { usual: 0.8, unfinished: 1.3, hasty: 0.3 };
const LONGEST_BACKCHANNEL_S = 0.9;
const AFTER_LAST_KEY_MS = 700;
/** A longer wait for audio is an outage, and counts as silence. */
const LONGEST_JITTER_MS = 400;
const LOOK_UP_SAMPLES = toSamples(2.5);
const CHECK_IN_AFTER_MS = 5000;
const MAX_CHECK_INS = 3;

export interface SessionOptions {
  speech: Speech;
  clock: Clock;
  line: AgentLine;
  dialog: Conversation;
  bugs: Bugs;
  extraLatencyS: number;
  log(speaker: 'caller' | 'agent', text: string): void;
  /** What it did and why, in words for its own log. */
  note(text: string): void;
  onError(error: unknown): void;
}

/** One call from the agent's side: when to listen, when to stop and when to speak. */
export class Session {
  private readonly vad: VadStream;
  private readonly ears: Ears;
  private readonly gate = new EchoGate();
  private readonly mouth: Mouth;
  private transcript: { endS: number; text?: string } | undefined;
  /** Whether the utterance in hand began while the agent had the floor. */
  private overlapped: boolean | undefined;
  /** Whether it began over audible speech, not while the reply was still being made. */
  private overReply: boolean | undefined;
  private keys = { pressed: '', lastMs: 0 };
  private heardMs: number;
  private idleSinceMs = 0;
  private checkIns = 0;
  private replyCount = 0;
  private running = true;

  constructor(private readonly options: SessionOptions) {
    const { speech, line, clock, dialog } = options;
    this.vad = speech.openVad();
    this.ears = new Ears(this.vad);
    this.heardMs = clock.nowMs();
    this.mouth = new Mouth({
      sendClear: () => line.sendClear(),
      sendAudio: (frame) => {
        this.gate.noteSent(frame, clock.nowMs());
        line.sendAudio(frame);
      },
    });
    this.say([dialog.greeting], 0);
    this.tick();
  }

  hear(samples: Int16Array): void {
    if (!this.running) return;
    this.heardMs = this.options.clock.nowMs();
    this.ears.push(this.options.bugs.has('hears-own-echo') ? samples : this.gate.pass(samples, this.heardMs));
  }

  hearKeys(keys: string): void {
    if (keys) this.keys = { pressed: this.keys.pressed + keys, lastMs: this.options.clock.nowMs() };
  }

  close(): void {
    this.running = false;
    this.vad.close();
  }

  private tick(): void {
    if (!this.running) return;
    const { clock, bugs, dialog, line } = this.options;
    const nowMs = clock.nowMs();
    if (nowMs - this.heardMs > LONGEST_JITTER_MS && !bugs.has('waits-for-frames'))
      this.ears.push(new Int16Array(FRAME_SAMPLES));
    const utterance = this.ears.utterance();
    if (utterance) this.follow(utterance, nowMs);
    else if (this.keys.pressed && !this.isKeying(nowMs)) this.answer('', nowMs);
    if (utterance || this.mouth.isBusy(nowMs)) this.idleSinceMs = nowMs;
    else if (nowMs - this.idleSinceMs >= CHECK_IN_AFTER_MS) this.checkIn();

    const dumpsGoodbye = dialog.isOver && bugs.has('hangs-up-early');
    if (!isStalled(bugs, nowMs)) this.mouth.pump(nowMs, dumpsGoodbye ? Number.POSITIVE_INFINITY : undefined);
    if (dumpsGoodbye && this.mouth.hasBegun) line.hangUp();
    else clock.at(nowMs + FRAME_MS, () => this.tick());
  }

  private isKeying(nowMs: number): boolean {
    return this.keys.pressed !== '' && nowMs - this.keys.lastMs < AFTER_LAST_KEY_MS;
  }

  private follow(utterance: Utterance, nowMs: number): void {
    const { bugs, note } = this.options;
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
    if (utterance.quietS < RECOGNIZE_AFTER_S || this.isKeying(nowMs)) return;
    const text = isHum ? '' : this.wordsOf(utterance);
    if (text === undefined) return;

    if (this.asksNothing(utterance, text)) {
      note(`ignored "${text}"`);
      if (dropsReply) this.mouth.stop(nowMs);
      else this.mouth.resume();
      this.finish(utterance);
    } else if (utterance.quietS >= this.endOfTurnS(text) && !(hasFloor && bugs.has('ignores-barge-in'))) {
      const isForgotten =
        bugs.has('cough-cancels-reply') && (utterance.afterPauseS ?? 9) < LONGEST_BACKCHANNEL_S;
      this.ears.learnLevel(utterance);
      note(`ended the turn after ${utterance.quietS.toFixed(2)} s of quiet`);
      if (isForgotten) this.checkIns = MAX_CHECK_INS;
      else this.answer(text, nowMs);
      this.finish(utterance);
    }
  }

  /** Whether it was a backchannel, a sound with no words, or somebody else in the room. */
  private asksNothing(utterance: Utterance, text: string): boolean {
    const { bugs, dialog } = this.options;
    const isShort = utterance.lengthS <= LONGEST_BACKCHANNEL_S;
    if (this.overlapped && isShort && isBackchannel(text)) return true;
    const takesAnySound = bugs.has('answers-noise') || bugs.has('hears-own-echo');
    if (takesAnySound || this.keys.pressed || dialog.isTelling(text)) return false;
    // A few words that mean nothing yet may be the start of a turn.
    if (!this.overlapped && utterance.quietS < END_OF_TURN_S.usual) return false;
    return isShort || text === '' || this.ears.isDistant(utterance);
  }

  private endOfTurnS(text: string): number {
    if (this.options.bugs.has('cuts-off-dictation')) return END_OF_TURN_S.hasty;
    return this.options.dialog.isUnfinished(text) && !this.keys.pressed
      ? END_OF_TURN_S.unfinished
      : END_OF_TURN_S.usual;
  }

  /** `undefined` until the recogniser has answered. All calls share it, so each asks for one thing at a time. */
  private wordsOf(utterance: Utterance): string | undefined {
    if (this.transcript && this.transcript.text === undefined) return undefined;
    if (this.transcript?.endS !== utterance.endS) {
      const transcript: typeof this.transcript = { endS: utterance.endS };
      this.transcript = transcript;
      const keep = (text: string): void => {
        transcript.text = text;
      };
      this.options.speech.recognize(this.ears.speechOf(utterance)).then(keep, this.options.onError);
    }
    return this.transcript.text;
  }

  private finish(utterance: Utterance): void {
    this.ears.markHandled(utterance);
    this.overlapped = this.overReply = undefined;
  }

  private answer(spoken: string, nowMs: number): void {
    const { bugs, log, extraLatencyS, dialog } = this.options;
    const { pressed } = this.keys;
    const text = pressed.replace(/\D/g, '') || spoken;
    log('caller', text);
    this.keys.pressed = '';
    this.checkIns = 0;
    if (this.overReply && bugs.has('freezes-after-interruption')) this.close();
    else if (pressed && bugs.has('stalls-on-keys')) this.checkIns = MAX_CHECK_INS;
    else {
      const reply = dialog.respond(text);
      const delayS = extraLatencyS + slownessS(bugs, this.replyCount++);
      this.say(bugs.has('says-it-twice') ? [...reply, ...reply] : reply, nowMs + delayS * 1000);
      if (!reply.at(-1)!.endsWith('?')) this.checkIns = MAX_CHECK_INS;
    }
  }

  private checkIn(): void {
    const { dialog, bugs } = this.options;
    if (dialog.isOver || bugs.has('never-checks-in') || this.checkIns >= MAX_CHECK_INS) return;
    this.checkIns++;
    this.say(dialog.checkIn(), 0);
  }

  private say(sentences: string[], notBeforeMs: number): void {
    const { speech, clock, bugs, log, note, onError } = this.options;
    log('agent', sentences.join(' '));
    const stale =
      this.mouth.isPaused && bugs.has('leaks-cancelled-speech') ? [this.mouth.restOfSentence] : [];
    const render = async (sentence: string): Promise<Int16Array> => {
      if (sentence === LOOK_UP) return new Int16Array(LOOK_UP_SAMPLES);
      const startMs = clock.nowMs();
      const samples = await speech.speak(sentence);
      const waitedMs = clock.nowMs() - startMs;
      if (waitedMs > LONGEST_JITTER_MS) note(`waited ${(waitedMs / 1000).toFixed(2)} s for its voice`);
      return damaged(samples, bugs);
    };
    this.mouth.stop(clock.nowMs());
    const renders = [
      ...stale.map((samples) => async () => samples),
      ...sentences.map((sentence) => () => render(sentence)),
    ];
    this.mouth.say(renders, notBeforeMs).catch(onError);
  }
}
