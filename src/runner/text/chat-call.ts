import { makeClip } from '../../audio/clip.ts';
import type { SpeechNotes } from '../../callers/caller.ts';
import type { NextLine } from '../../callers/lines.ts';
import { Script } from '../../callers/script.ts';
import { type ActiveChaos, startChaos } from '../../chaos/index.ts';
import { explain } from '../../core/errors.ts';
import type { CallRecord } from '../../core/heard.ts';
import type { Said } from '../../core/persona.ts';
import { type Plan, type Sound, soundText } from '../../core/plan.ts';
import type { AgentTurn } from '../../core/turns.ts';
import type { PersonaMind } from '../persona-mind.ts';
import { ChatLog } from './chat-log.ts';

/** Past any wait or offset that a scenario can ask for. */
const MUCH_LATER_S = 1e6;
const NO_SOUND = new Int16Array(1);

export interface ChatSetup {
  plan: Plan;
  greeting?: string;
  reply(said: readonly Said[]): Promise<string>;
  /** For a persona that improvises. */
  mind?: PersonaMind;
}

/** One call in text. What would wait for the agent goes on at once, as its whole reply is there. */
export class ChatCall {
  private readonly log = new ChatLog();
  private readonly script: Script;
  private readonly chaos: ActiveChaos[];
  private turnCount = 0;
  private lineCount = 0;
  private lastLineAtS = 0;

  constructor(private readonly setup: ChatSetup) {
    const { plan } = setup;
    this.script = new Script(plan, (event) =>
      this.log.add(
        event.type === 'caller_waited'
          ? { ...event, end_s: this.log.nowS }
          : { ...event, t_s: this.log.nowS },
      ),
    );
    this.chaos = startChaos(
      plan,
      () => makeClip(NO_SOUND),
      () => NO_SOUND,
    );
  }

  /** A model's failure ends the call, and is not thrown. */
  async place(): Promise<Pick<CallRecord, 'events' | 'heard'>> {
    const { plan, greeting } = this.setup;
    try {
      if (greeting !== undefined) this.log.addAgent(greeting);
      // Scenarios count the greeting as a turn, whether or not one is typed.
      if (!plan.speaks_first) await this.afterTurn({ isGreeting: true });
      for (let next = await this.nextLine(); next; next = await this.nextLine()) {
        if (this.log.nowS > plan.max_duration_s) return this.log.close('max_duration');
        await this.sayLine(next);
      }
      return this.log.close('script_done');
    } catch (error) {
      return this.log.close('aborted', explain(error));
    }
  }

  private async nextLine(): Promise<NextLine | undefined> {
    const { mind } = this.setup;
    const { log } = this;
    if (mind?.isDone) return undefined;
    if (mind) {
      const line = await mind.lineFor({
        said: [...log.said],
        follows: log.wordsSince(this.lastLineAtS).join(' '),
      });
      return { number: this.lineCount + 1, line };
    }
    for (let nowS = 0; ; nowS += MUCH_LATER_S) {
      const next = this.script.next(nowS, log);
      if (next !== 'wait') return next;
    }
  }

  private async sayLine(next: NextLine): Promise<void> {
    const { number, line } = next;
    this.setup.mind?.commit();
    this.lineCount++;
    this.lastLineAtS = this.log.nowS;
    this.script.markSaid(next, this.lastLineAtS);
    await this.ask(line, {
      kind: line.changed_by?.find(({ replaces }) => replaces)?.type ?? 'turn',
      line: number,
    });
    await this.afterTurn({ replyNumber: this.lineCount });
  }

  private async ask(sound: Sound, notes: SpeechNotes): Promise<void> {
    const text = sound.press ?? sound.say ?? sound.text;
    if (text === undefined)
      throw new Error(`The line ${soundText(sound)} has no words to type. Give it a "text".`);
    this.log.addCaller(text, notes);
    this.log.addAgent(await this.setup.reply(this.log.said));
  }

  private async afterTurn(which: Partial<AgentTurn>): Promise<void> {
    const turn = { number: ++this.turnCount, isGreeting: false, answersBargeIn: false, startS: 0, ...which };
    for (const { id, type, interject } of this.chaos) {
      const interjection = interject?.({ anchor: 'agent_turn', startS: 0, turn }, MUCH_LATER_S);
      if (!interjection) continue;
      await this.ask(interjection.sound, { kind: type, chaos_id: id, anchor: 'agent_pause' });
      return this.afterTurn({ answersBargeIn: true });
    }
  }
}
