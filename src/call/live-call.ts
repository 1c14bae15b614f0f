import { StaticDetector } from '../audio/static-detector.ts';
import type { VadStream } from '../audio/vad-input.ts';
import type { Caller, CallerActions, KeyNotes, SpeechNotes } from '../callers/caller.ts';
import { Improviser, type Mind } from '../callers/improviser.ts';
import { Script } from '../callers/script.ts';
import { ScriptCaller } from '../callers/script-caller.ts';
import type { CustomChaos } from '../chaos/custom.ts';
import { startChaos } from '../chaos/index.ts';
import type { Clock } from '../core/clock.ts';
import { CallbackError, explain } from '../core/errors.ts';
import { type AgentReport, BROKEN_ENDS, type CallEvent } from '../core/events.ts';
import type { Dial, Line, LineEnd, LineListener } from '../core/line.ts';
import { type ClipOf, type Plan, type Sound, soundText } from '../core/plan.ts';
import { FRAME_MS, FRAME_SAMPLES, round3, toSamples, toSeconds } from '../core/time.ts';
import { TRANSPORTS } from '../core/transports.ts';
import type { Keys } from '../core/turns.ts';
import { AgentSide } from './agent-side.ts';
import { CallLog } from './call-log.ts';
import { CallerSide } from './caller-side.ts';
import type { Lateness } from './lateness.ts';
import { LiveWords, type Recognize } from './live-words.ts';
import { Marks } from './marks.ts';
import { Recorder, type RecordingSink } from './recorder.ts';

/** Twice the longest turn that a caller listens to. */
const MAX_QUEUED_S = 120;

export interface CallSetup {
  plan: Plan;
  clipOf: ClipOf;
  clock: Clock;
  dial: Dial;
  vad: VadStream;
  recognize: Recognize;
  /** For a persona that improvises. */
  mind?: Mind;
  /** Whether only the words that the caller goes by are recognised. */
  sparesWords?: boolean;
  sink: RecordingSink;
  signal: AbortSignal;
  customChaos?: CustomChaos;
  /** Told of every frame, for all the calls that share the clock. */
  lateness?: Lateness;
}

/** Places one call, and resolves to its events once the line is closed. */
export function placeCall(setup: CallSetup): Promise<CallEvent[]> {
  return new Promise((resolve) => new LiveCall(setup, resolve).dial());
}

class LiveCall implements LineListener {
  private readonly log = new CallLog();
  private readonly marks = new Marks();
  private readonly agent: AgentSide;
  private readonly voice: CallerSide;
  private readonly caller: Caller;
  private readonly recorder: Recorder;
  private readonly staticDetector = new StaticDetector();
  private line: Line | undefined;
  private originMs = 0;
  private stalledUntilMs = 0;
  private receivedSamples = 0;
  private heldCount = 0;
  private connected = false;
  private ended = false;

  constructor(
    private readonly setup: CallSetup,
    private readonly onDone: (events: CallEvent[]) => void,
  ) {
    const { plan, clipOf, vad, recognize, sink } = setup;
    const words = new LiveWords(recognize, plan.same_turn_pause_s, setup.sparesWords);
    this.agent = new AgentSide(vad, words, plan.same_turn_pause_s);
    const chaos = startChaos(plan, clipOf, (from, to) => this.agent.mix.read(from, to), setup.customChaos);
    this.voice = new CallerSide(chaos);
    this.recorder = new Recorder(this.agent.mix, sink);
    const actions: CallerActions = {
      speak: (sound, atS, notes) => this.speak(sound, atS, notes),
      press: (keys, atS, notes) => this.press(keys, atS, notes),
      hangUp: (reason, detail) => this.closed({ reason, detail }),
      log: (event) => this.log.add(event),
    };
    const lines = setup.mind ? new Improviser(setup.mind, actions) : new Script(plan, actions.log);
    this.caller = new ScriptCaller(plan, chaos, actions, lines);
  }

  dial(): void {
    const { signal, dial, plan } = this.setup;
    signal.addEventListener('abort', this.abort);
    if (signal.aborted) this.abort();
    else this.line = dial(plan.id, this);
    this.watchForStalls();
  }

  opened(): void {
    // If we read the handshake late, the agent's stream began that much earlier.
    this.originMs = this.setup.clock.nowMs() - this.setup.clock.stalledMs();
    this.connected = true;
    this.log.add({ type: 'connected', t_s: 0 });
    this.setup.clock.at(this.originMs, () => this.frame(0));
  }

  audio(samples: Int16Array): void {
    if (this.ended) return;
    this.agent.settleIfDue(this.nowSample());
    const nowSample = this.noticeStall();
    const { silenceRemedy } = TRANSPORTS[this.setup.plan.transport.name];
    if (this.staticDetector.isStatic(samples)) {
      const detail = `The agent sent bytes that are full-scale static. ${silenceRemedy}`;
      this.closed({ reason: 'garbage', detail });
      return;
    }
    this.receivedSamples += samples.length;
    this.agent.receive(samples, nowSample);
    if (this.agent.queuedS(nowSample) > MAX_QUEUED_S) {
      const detail = `The agent flooded the line: it sent over ${MAX_QUEUED_S} s of audio ahead of real time. Check its pacing and its sample rate.`;
      this.closed({ reason: 'flood', detail });
    }
  }

  trackAudio(track: string, samples: Int16Array, agoMs: number): void {
    if (this.ended) return;
    this.receivedSamples += samples.length;
    this.agent.mix.place(track, samples, this.noticeStall() - toSamples(agoMs / 1000));
  }

  clear(): void {
    if (this.ended) return;
    this.log.add(this.agent.clear(this.noticeStall()));
    this.marks.passTo(Number.POSITIVE_INFINITY);
  }

  mark(onPlayed: () => void): void {
    if (this.ended) return;
    const nowSample = this.nowSample();
    this.marks.add(nowSample + toSamples(this.agent.queuedS(nowSample)), onPlayed);
    this.marks.passTo(nowSample);
  }

  report(report: AgentReport): void {
    if (!this.ended) this.log.report(report, this.connected ? toSeconds(this.nowSample()) : 0);
  }

  late(lateMs: number): void {
    if (this.ended) return;
    this.frameLeft(lateMs);
    this.log.stalled(lateMs / 1000, toSeconds(this.nowSample()));
  }

  closed(end: LineEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.setup.signal.removeEventListener('abort', this.abort);
    this.setup.vad.close();
    this.agent.settle();
    const { endSample } = this.recorder;
    const left = this.agent.leftAt(endSample);
    this.recorder.finish();
    this.log.add(...this.voice.effects(toSeconds(endSample)), ...this.agent.words.events());
    void Promise.resolve(this.line?.hangUp()).then((fault) => {
      const { reason, detail, speaks } = fault && !BROKEN_ENDS.includes(end.reason) ? fault : end;
      const last: CallEvent = {
        type: 'ended',
        t_s: round3(toSeconds(endSample)),
        reason,
        detail,
        speaks,
        received_s: round3(toSeconds(this.receivedSamples)),
        ...left,
        frame_late_p99_ms: this.log.frameLateP99Ms,
      };
      this.onDone([...this.log.inOrder(), last]);
    });
  }

  private readonly abort = (): void =>
    this.closed({ reason: 'aborted', detail: explain(this.setup.signal.reason) });

  /** The clock notices stalls only while it has work. */
  private watchForStalls(): void {
    const { clock } = this.setup;
    if (!this.connected && !this.ended) clock.at(clock.nowMs() + FRAME_MS, () => this.watchForStalls());
  }

  private frameLeft(lateMs: number): void {
    this.log.frameLeft(lateMs);
    this.setup.lateness?.add(lateMs, this.setup.clock.nowMs());
  }

  private nowSample(): number {
    return toSamples((this.setup.clock.nowMs() - this.originMs) / 1000);
  }

  /** Returns the present sample, after noting whether this process has just been unable to run. */
  private noticeStall(): number {
    const { clock } = this.setup;
    const nowMs = clock.nowMs();
    const stallMs = Math.min(clock.stalledMs(), nowMs - this.originMs);
    const unloggedMs = Math.min(stallMs, nowMs - this.stalledUntilMs);
    const nowSample = this.nowSample();
    if (unloggedMs <= 0) return nowSample;
    this.stalledUntilMs = nowMs;
    this.agent.noteStall(toSamples(stallMs / 1000), nowSample);
    this.log.stalled(unloggedMs / 1000, toSeconds(nowSample));
    return nowSample;
  }

  private speak(sound: Sound, atS: number, notes: SpeechNotes): number {
    const clip = this.setup.clipOf(sound);
    const startSample = toSamples(atS);
    const endS = toSeconds(startSample + clip.samples.length);
    this.voice.play(clip.samples, startSample);
    this.log.add({
      type: 'caller_speech',
      t_s: round3(atS),
      end_s: round3(endS),
      ...notes,
      text: soundText(sound),
      clip: clip.sha256,
      voiced: clip.voiced.map((span) => ({
        start_s: round3(atS + span.start_s),
        end_s: round3(atS + span.end_s),
      })),
      queued_s: round3(this.agent.queuedS(startSample)),
    });
    return endS;
  }

  private press(keys: Keys, atS: number, notes: KeyNotes): number {
    const { startS, endS } = this.voice.press(keys, atS);
    this.log.add({
      type: 'caller_keys',
      t_s: round3(startS),
      end_s: round3(endS),
      ...notes,
      digits: keys.digits,
    });
    return endS;
  }

  private frame(frameNumber: number): void {
    if (this.ended) return;
    try {
      const nowS = toSeconds(frameNumber * FRAME_SAMPLES);
      this.agent.advance(frameNumber * FRAME_SAMPLES, this.noticeStall());
      this.answerMarks((frameNumber + 1) * FRAME_SAMPLES);
      if (nowS >= this.setup.plan.max_duration_s) this.closed({ reason: 'max_duration' });
      else this.caller.step(nowS, this.agent);
      if (!this.ended) this.emit(frameNumber);
    } catch (error) {
      // The clock is shared, so one call's crash must not reach it.
      const whose = error instanceof CallbackError ? '' : 'Callback itself failed during the call: ';
      this.closed({ reason: 'aborted', detail: whose + explain(error) });
    }
  }

  /** Only the marks of the coming frame go on the clock, which all calls share and which outlives this one. */
  private answerMarks(frameEndSample: number): void {
    const { nextSample } = this.marks;
    if (nextSample >= frameEndSample) return;
    this.setup.clock.at(this.originMs + toSeconds(nextSample) * 1000, () => {
      if (this.ended) return;
      this.marks.passTo(nextSample);
      this.answerMarks(frameEndSample);
    });
  }

  private emit(frameNumber: number): void {
    const { clock } = this.setup;
    const deadlineMs = this.originMs + frameNumber * FRAME_MS;
    const { samples, isSent, heldMs, keys } = this.voice.nextFrame(frameNumber);
    const send = (): void => {
      this.heldCount--;
      if (this.ended) return;
      this.frameLeft(clock.nowMs() - deadlineMs - heldMs);
      if (!isSent) return;
      this.line?.send(samples);
      for (const key of keys) this.line?.press(key);
    };
    // A frame must not overtake an earlier one that is still held.
    if (++this.heldCount === 1 && heldMs === 0) send();
    else clock.at(deadlineMs + heldMs, send);
    clock.at(deadlineMs + FRAME_MS, () => this.frame(frameNumber + 1));
    this.recorder.add(samples);
    if (this.agent.isSettled) this.recorder.writeBehind();
  }
}
