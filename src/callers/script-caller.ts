import { probeAfterS } from '../core/limits.ts';
import type { Plan, Sound } from '../core/plan.ts';
import { isClosing } from '../core/text.ts';
import { round3 } from '../core/time.ts';
import {
  type AgentTurn,
  ANSWER_LEAD_S,
  answerKind,
  REACTION_WINDOW_S,
  type TurnChaos,
} from '../core/turns.ts';
import type { AgentView, Caller, CallerActions, SpeechNotes } from './caller.ts';

/** Room for an agent to pick up again, answer late, or finish after a filler, before the caller moves on. */
const PATIENT_WAIT_S = 3;
const LONGEST_PATIENCE_S = 20;
const CUT_IN_AFTER_S = 60;
const GIVE_UP_AFTER_CUT_IN_S = 4;
/** An agent is often not yet listening in a call's first instant. */
const SPEAK_FIRST_AT_S = 0.3;

/** The caller's last utterance that asked for an answer. */
interface Prompt {
  kind: 'connect' | 'line' | 'farewell' | 'barge_in' | 'cut_in' | 'probe';
  startS: number;
  endS: number;
}

/** Says its lines in order and takes turns as a person would. */
export class ScriptCaller implements Caller {
  private linesSaid = 0;
  private prompt: Prompt = { kind: 'connect', startS: 0, endS: 0 };
  private speakingUntilS = 0;
  private keysEndS = 0;
  private backchannelEndS = Number.NEGATIVE_INFINITY;
  private silence: { line: number; untilS: number } | undefined;
  private turn: AgentTurn | undefined;
  private replyCount = 0;
  private onsetS: number | undefined;
  private lastSoundS = 0;

  constructor(
    private readonly plan: Plan,
    private readonly chaos: readonly TurnChaos[],
    private readonly actions: CallerActions,
  ) {}

  step(nowS: number, agent: AgentView): void {
    this.followTurns(agent);
    for (const { id, keysAt } of this.chaos) {
      const keys = keysAt?.(nowS);
      if (keys) this.keysEndS = this.actions.press(keys, nowS, { chaos_id: id });
    }
    if (nowS < this.speakingUntilS || nowS < (this.silence?.untilS ?? 0)) return;
    const quietS = agent.heardUntilS - Math.max(this.lastSoundS, this.speakingUntilS, this.keysEndS);

    if (this.prompt.kind === 'connect' && this.plan.speaks_first) {
      if (nowS >= SPEAK_FIRST_AT_S) this.takeTurn(nowS);
    } else if (this.turn && quietS < this.plan.same_turn_pause_s && agent.isSounding()) {
      this.whileAgentSpeaks(nowS, this.turn);
    } else if (!this.isAnswered()) {
      const waitedOut =
        agent.heardUntilS - Math.max(this.prompt.endS, this.keysEndS) >= probeAfterS(this.plan.limits);
      if (waitedOut) this.onDeadAir(nowS);
    } else if (quietS >= this.waitS() && this.floorIsFree(quietS, agent)) {
      this.takeTurn(nowS);
    }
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
      answersBargeIn: answersPrompt && this.isInterruption(),
      startS,
    };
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
    const sinceBackchannelS = this.lastSoundS - this.backchannelEndS;
    const mayResume = this.backchannelEndS > this.prompt.endS && sinceBackchannelS < REACTION_WINDOW_S;
    const mayAnswerLate = this.isInterruption() && !this.turn?.answersBargeIn;
    const isLastAnswer = this.linesSaid === this.plan.script.length && this.prompt.kind !== 'farewell';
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
      const line = this.plan.script[this.linesSaid];
      const notes = { kind: 'barge_in', line: line ? ++this.linesSaid : undefined, agent_turn: turn.number };
      this.ask('cut_in', line ?? this.plan.probe, nowS, notes);
    } else if (turn.startS >= this.prompt.startS) {
      this.interject(nowS, turn);
    }
  }

  private interject(nowS: number, turn: AgentTurn): void {
    for (const source of this.chaos) {
      const interjection = source.interject?.(turn, nowS);
      if (!interjection) continue;
      const { sound, atS, takesFloor } = interjection;
      const offset_s = round3(atS - turn.startS);
      const notes = { kind: source.type, chaos_id: source.id, agent_turn: turn.number, offset_s };
      if (takesFloor) this.ask('barge_in', sound, atS, notes);
      else this.speakingUntilS = this.backchannelEndS = this.actions.speak(sound, atS, notes);
      return;
    }
  }

  /** The silence has been recorded in full by now, so a probe can no longer hide a frozen agent. */
  private onDeadAir(nowS: number): void {
    const { kind } = this.prompt;
    if (kind === 'probe') this.actions.hangUp('agent_gone');
    else if (kind === 'connect' || kind === 'farewell') this.takeTurn(nowS);
    else this.ask('probe', this.plan.probe, nowS, { kind: 'probe' });
  }

  private takeTurn(nowS: number): void {
    const line = this.linesSaid + 1;
    const sound = this.plan.script[this.linesSaid];
    if (!sound) {
      this.actions.hangUp('script_done');
      return;
    }
    if (this.silence?.line !== line && this.beginSilence(nowS, line)) return;
    this.linesSaid = line;
    const endsCall = line === this.plan.script.length && isClosing(sound.say ?? sound.text ?? '');
    this.ask(endsCall ? 'farewell' : 'line', sound, nowS, { kind: 'turn', line });
    for (const { id, keysAfter } of this.chaos) {
      const keys = keysAfter?.(line);
      if (keys)
        this.prompt.endS = this.keysEndS = this.actions.press(keys, this.prompt.endS, { chaos_id: id, line });
    }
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
  }
}
