import { probeAfterS } from '../core/limits.ts';
import { type Plan, type Sound, soundText } from '../core/plan.ts';
import { isClosing, isFiller, LONGEST_FILLER_S } from '../core/stock-phrases.ts';
import { round3 } from '../core/time.ts';
import {
  type AgentTurn,
  ANSWER_LEAD_S,
  answerKind,
  type Moment,
  REACTION_WINDOW_S,
  type TurnChaos,
} from '../core/turns.ts';
import type { AgentView, Caller, CallerActions, SpeechNotes } from './caller.ts';
import type { Lines, NextLine } from './lines.ts';

/** Room for an agent to pick up again, answer late, or finish after a filler, before the caller moves on. */
const PATIENT_WAIT_S = 3;
const RESUME_WITHIN_S = 1.2;
const LONGEST_PATIENCE_S = 20;
/** Longer, and an agent would check in. */
const LONGEST_WAIT_FOR_WORDS_S = 4;
const CUT_IN_AFTER_S = 60;
const GIVE_UP_AFTER_CUT_IN_S = 4;
/** An agent is often not yet listening in a call's first instant. */
const SPEAK_FIRST_AT_S = 0.3;

/** The caller's last utterance that asked for an answer. */
interface Prompt {
  kind: 'connect' | 'line' | 'farewell' | 'barge_in' | 'cut_in' | 'probe';
  startS: number;
  endS: number;
  /** For a script line: the gap that follows it. */
  gap?: Moment;
}

/** Says its lines in order and takes turns as a person would. */
export class ScriptCaller implements Caller {
  private prompt: Prompt = { kind: 'connect', startS: 0, endS: 0 };
  private speakingUntilS = 0;
  private keysEndS = 0;
  private asideEndS = Number.NEGATIVE_INFINITY;
  private silence: { line: number; untilS: number } | undefined;
  private listeningUntilS = 0;
  private hasSpoken = false;
  private turn: AgentTurn | undefined;
  private replyCount = 0;
  private reply: { number: number; startS: number } | undefined;
  private onsetS: number | undefined;
  private lastSoundS = 0;

  constructor(
    private readonly plan: Plan,
    private readonly chaos: readonly TurnChaos[],
    private readonly actions: CallerActions,
    private readonly script: Lines,
  ) {}

  step(nowS: number, agent: AgentView): void {
    this.followTurns(agent);
    for (const { id, keysAt } of this.chaos) {
      const keys = keysAt?.(nowS);
      if (keys) this.keysEndS = this.actions.press(keys, nowS, { chaos_id: id });
    }
    if (nowS < this.speakingUntilS || this.interject(nowS, { anchor: 'connect', startS: 0 })) return;
    const isHeld = nowS < Math.max(this.silence?.untilS ?? 0, this.listeningUntilS);
    if (isHeld || this.chaos.some(({ isDown }) => isDown?.(nowS))) return;
    const quietS = agent.heardUntilS - Math.max(this.lastSoundS, this.speakingUntilS, this.keysEndS);

    if (this.prompt.kind === 'connect' && this.plan.speaks_first) {
      if (nowS >= SPEAK_FIRST_AT_S) this.takeTurn(nowS, agent);
    } else if (this.turn && quietS < this.plan.same_turn_pause_s && agent.isSounding()) {
      this.whileAgentSpeaks(nowS, this.turn);
    } else if (!this.isAnswered()) {
      this.awaitAnswer(nowS, agent);
    } else if (!this.usesPause(nowS, agent) && quietS >= this.waitS() && this.floorIsFree(quietS, agent)) {
      const promise = this.promiseOfMore(agent);
      const isBlind = promise === 'unknown' && quietS >= LONGEST_WAIT_FOR_WORDS_S;
      if (promise === 'none' || isBlind) this.takeTurn(nowS, agent, isBlind);
      else if (quietS >= probeAfterS(this.plan.limits)) this.onDeadAir(nowS, agent);
    } else this.script.anticipate?.(agent);
  }

  private awaitAnswer(nowS: number, agent: AgentView): void {
    const { gap, endS } = this.prompt;
    const isThinking = gap !== undefined && this.lastSoundS < endS && !agent.isSounding();
    if (isThinking && this.interject(nowS, gap)) return;
    const waitedS = agent.heardUntilS - Math.max(endS, this.keysEndS, this.speakingUntilS);
    if (waitedS >= probeAfterS(this.plan.limits)) this.onDeadAir(nowS, agent);
  }

  /** Returns whether a disturbance has made a sound in the agent's pause, or is about to. */
  private usesPause(nowS: number, agent: AgentView): boolean {
    const pause = this.momentInReply('agent_pause', this.lastSoundS);
    if (!pause || agent.isSounding() || agent.heardUntilS <= this.lastSoundS) return false;
    // It may have paused only for the last sound, and then has more to say.
    const mayResume = nowS < this.asideEndS + RESUME_WITHIN_S;
    return (
      (!mayResume && this.interject(nowS, pause)) || this.chaos.some(({ isPending }) => isPending?.(pause))
    );
  }

  /** A reply lasts through all its pauses, until the caller asks for something else. */
  private momentInReply(anchor: 'agent_pause' | 'agent_resume', startS: number): Moment | undefined {
    const { reply } = this;
    if (!reply || reply.startS < this.prompt.startS || startS <= reply.startS) return undefined;
    return { anchor, startS, reply: reply.number, intoS: startS - reply.startS };
  }

  /** After "let me check" a person waits for the result. Short speech whose words are not in yet may be that. */
  private promiseOfMore(agent: AgentView): 'made' | 'none' | 'unknown' {
    const { kind, startS } = this.prompt;
    if (kind === 'farewell' || kind === 'connect') return 'none';
    const fromS = Math.max(startS, this.onsetS ?? 0);
    const pieces = agent.wordsSince(fromS);
    if (pieces) return isFiller(pieces.at(-1) ?? '') ? 'made' : 'none';
    return this.lastSoundS - fromS <= LONGEST_FILLER_S ? 'unknown' : 'none';
  }

  /** Sound that never turns out to be speech, such as hold music, must not hold the caller for ever. */
  private floorIsFree(quietS: number, agent: AgentView): boolean {
    if (quietS >= this.waitS() + probeAfterS(this.plan.limits)) return true;
    return !agent.isSounding() && !agent.hasQueuedSound();
  }

  private followTurns({ onsetS, lastSoundS }: AgentView): void {
    if (onsetS !== undefined && onsetS !== this.onsetS) {
      const answersPrompt = onsetS >= this.prompt.startS && (this.turn?.startS ?? -1) < this.prompt.startS;
      // Coming back in over a barge-in is the interrupted turn again, not the answer.
      const resumes = this.isInterruption() && onsetS < this.prompt.endS - ANSWER_LEAD_S;
      if (!resumes && (answersPrompt || onsetS - this.lastSoundS >= this.waitS()))
        this.openTurn(onsetS, answersPrompt);
      this.onsetS = onsetS;
    }
    this.lastSoundS = lastSoundS ?? 0;
  }

  private openTurn(startS: number, answersPrompt: boolean): void {
    const answersLine = answersPrompt && (this.prompt.kind === 'line' || this.prompt.kind === 'farewell');
    this.turn = {
      number: (this.turn?.number ?? 0) + 1,
      replyNumber: answersLine ? ++this.replyCount : undefined,
      isGreeting: !this.turn && !this.hasSpoken,
      answersBargeIn: answersPrompt && this.isInterruption(),
      startS,
    };
    const number = this.turn.isGreeting ? 0 : this.turn.replyNumber;
    if (number !== undefined) this.reply = { number, startS };
    this.actions.log({ type: 'agent_turn', t_s: round3(startS), turn: this.turn.number });
  }

  private isInterruption(): boolean {
    return this.prompt.kind === 'barge_in' || this.prompt.kind === 'cut_in';
  }

  private isAnswered(): boolean {
    if (this.onsetS === undefined) return false;
    const speech = { start_s: this.onsetS, end_s: this.lastSoundS };
    return answerKind({ start_s: this.prompt.startS, end_s: this.prompt.endS }, speech) !== 'none';
  }

  /** How much quiet means that the agent has finished. */
  private waitS(): number {
    const sinceAsideS = this.lastSoundS - this.asideEndS;
    const mayResume = this.asideEndS > this.prompt.endS && sinceAsideS < REACTION_WINDOW_S;
    const mayAnswerLate = this.isInterruption() && !this.turn?.answersBargeIn;
    const isLastAnswer = this.script.isThrough && this.prompt.kind !== 'farewell';
    // An agent that checks in every few seconds must not keep the caller on the line for ever.
    const mayHaveMore = isLastAnswer && this.lastSoundS - this.prompt.endS < LONGEST_PATIENCE_S;
    const mayAnswerKeys = this.keysEndS > this.lastSoundS;
    const patient = mayResume || mayAnswerLate || mayHaveMore || mayAnswerKeys;
    return Math.max(this.plan.turn_wait_s, patient ? PATIENT_WAIT_S : 0);
  }

  private whileAgentSpeaks(nowS: number, turn: AgentTurn): void {
    const ignoredCutIn = this.prompt.kind === 'cut_in' && !turn.answersBargeIn;
    if (ignoredCutIn && nowS - this.prompt.endS >= GIVE_UP_AFTER_CUT_IN_S) {
      this.actions.hangUp('agent_never_stopped');
    } else if (!ignoredCutIn && nowS - turn.startS >= CUT_IN_AFTER_S) {
      const next = this.script.nextAtOnce(nowS);
      if (next) this.script.markSaid(next, nowS);
      const notes = { kind: 'barge_in', line: next?.number, agent_turn: turn.number };
      this.ask('cut_in', next?.line ?? this.plan.probe, nowS, notes);
    } else if (turn.startS >= this.prompt.startS) {
      const resumed = this.momentInReply('agent_resume', this.onsetS!);
      const hasActed = this.interject(nowS, { anchor: 'agent_turn', startS: turn.startS, turn });
      if (resumed && !hasActed) this.interject(nowS, resumed);
    }
  }

  /** Returns whether a disturbance made a sound. */
  private interject(nowS: number, moment: Moment): boolean {
    for (const source of this.chaos) {
      const interjection = source.interject?.(moment, nowS);
      if (!interjection) continue;
      const { sound, atS, takesFloor } = interjection;
      const { anchor } = moment;
      const isOverSpeech = anchor === 'agent_turn' || anchor === 'agent_resume';
      const where = isOverSpeech ? { agent_turn: this.turn!.number } : { anchor };
      const notes = {
        kind: source.type,
        chaos_id: source.id,
        ...where,
        offset_s: round3(atS - moment.startS),
      };
      // More words before the agent has begun are a part of the same turn, so its reply keeps its number.
      if (takesFloor) this.ask(anchor === 'thinking_gap' ? this.prompt.kind : 'barge_in', sound, atS, notes);
      else this.speakingUntilS = this.asideEndS = this.actions.speak(sound, atS, notes);
      return true;
    }
    return false;
  }

  /** The silence has been recorded in full by now, so a probe can no longer hide a frozen agent. */
  private onDeadAir(nowS: number, agent: AgentView): void {
    const { kind } = this.prompt;
    if (kind === 'probe') this.actions.hangUp('agent_gone');
    else if (kind === 'connect' || kind === 'farewell') this.takeTurn(nowS, agent);
    else this.ask('probe', this.plan.probe, nowS, { kind: 'probe' });
  }

  private takeTurn(nowS: number, agent: AgentView, isBlind = false): void {
    const next = this.script.next(nowS, agent);
    if (next === 'wait') return;
    if (!next) this.actions.hangUp('script_done');
    else if (this.interject(nowS, { anchor: 'before_line', startS: nowS, line: next.number })) {
      this.listeningUntilS = this.speakingUntilS + PATIENT_WAIT_S;
    } else if (this.silence?.line === next.number || !this.beginSilence(nowS, next.number)) {
      this.sayLine(next, nowS, isBlind);
    }
  }

  private sayLine(next: NextLine, nowS: number, isBlind: boolean): void {
    const { number: line, line: sound } = next;
    this.script.markSaid(next, nowS);
    this.hasSpoken = true;
    const endsCall = this.script.isThrough && isClosing(sound.say ?? sound.text ?? '');
    const kind = sound.changed_by?.find(({ replaces }) => replaces)?.type ?? 'turn';
    this.ask(endsCall ? 'farewell' : 'line', sound, nowS, { kind, line, is_blind: isBlind || undefined });
    if (sound.press) {
      // Its clip has the tones.
      const keys = { digits: sound.press, events: true, tones: false };
      this.prompt.endS = this.keysEndS = this.actions.press(keys, nowS, { chaos_id: `press-${line}`, line });
    }
    for (const { id, keysAfter, onLine } of this.chaos) {
      onLine?.(line, { start_s: nowS, end_s: this.speakingUntilS });
      const keys = keysAfter?.(line);
      if (keys)
        this.prompt.endS = this.keysEndS = this.actions.press(keys, this.prompt.endS, { chaos_id: id, line });
    }
    this.prompt.gap = { anchor: 'thinking_gap', startS: this.prompt.endS, line };
  }

  private beginSilence(nowS: number, line: number): boolean {
    for (const { id, silenceBefore } of this.chaos) {
      const untilS = nowS + (silenceBefore?.(line) ?? 0);
      if (untilS === nowS) continue;
      this.actions.log({
        type: 'caller_silence',
        t_s: round3(nowS),
        end_s: round3(untilS),
        chaos_id: id,
        line,
      });
      this.silence = { line, untilS: Math.max(untilS, this.silence?.untilS ?? 0) };
    }
    return this.silence?.line === line;
  }

  private ask(kind: Prompt['kind'], sound: Sound, atS: number, notes: SpeechNotes): void {
    this.speakingUntilS = this.actions.speak(sound, atS, notes);
    this.prompt = { kind, startS: atS, endS: this.speakingUntilS };
    this.script.noteAsked?.(soundText(sound), this.speakingUntilS);
  }
}
