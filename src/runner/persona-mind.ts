import type { Cue, Mind, Thought } from '../callers/improviser.ts';
import { explain } from '../core/errors.ts';
import { goodbyeIn } from '../core/languages.ts';
import type { PersonaLine } from '../core/persona.ts';
import { type ScriptLine, soundText } from '../core/plan.ts';
import { isClosing } from '../core/stock-phrases.ts';
import type { Model } from '../llm/model.ts';
import { nextLine } from '../llm/persona.ts';
import { performed, personaAt } from '../scenario/persona.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';

/** A persona in one call: it has a model write each line, gets it ready to be spoken, and keeps those that were. */
export class PersonaMind implements Mind {
  private readonly said: PersonaLine[] = [];
  private latest:
    | { cue: string; stopper: AbortController; line: Promise<ScriptLine>; written?: PersonaLine }
    | undefined;

  constructor(
    private readonly scenario: Scenario,
    readonly model: Model,
    private readonly render: (line: ScriptLine) => Promise<unknown>,
    private readonly signal: AbortSignal,
  ) {}

  get isDone(): boolean {
    return this.said.length > 1 && isClosing(soundText(performed(this.said, this.scenario).at(-1)!));
  }

  /** A persona that was not done is given a goodbye that it never said, as an unfinished script would have. */
  get lines(): PersonaLine[] {
    return this.isDone ? this.said : [...this.said, { say: goodbyeIn(this.scenario.language) }];
  }

  get script(): ScriptLine[] {
    return performed(this.lines, this.scenario);
  }

  /** Asked again with the same cue, it gives the same line, so an opening can be thought of before the call. */
  lineFor(cue: Cue): Promise<ScriptLine> {
    const key = JSON.stringify(cue);
    if (this.latest?.cue === key) return this.latest.line;
    this.stop();
    const stopper = new AbortController();
    this.latest = {
      cue: key,
      stopper,
      line: this.write(cue, AbortSignal.any([this.signal, stopper.signal])),
    };
    return this.latest.line;
  }

  think(cue: Cue, onThought: (thought: Thought) => void): void {
    this.lineFor(cue).then(
      (line) => onThought({ line }),
      (error) => onThought({ problem: `The caller could not go on. ${explain(error)}` }),
    );
  }

  commit(): void {
    this.said.push(this.latest!.written!);
    this.latest = undefined;
  }

  stop(): void {
    this.latest?.stopper.abort();
  }

  private async write({ said, follows }: Cue, signal: AbortSignal): Promise<ScriptLine> {
    const { scenario } = this;
    const line = this.said.length + 1;
    const persona = personaAt(line, scenario.persona!, scenario.chaos);
    const written = {
      ...(await nextLine(this.model, { persona, language: scenario.language, said, line }, signal)),
      follows,
    };
    signal.throwIfAborted();
    this.latest!.written = written;
    const spoken = performed([...this.said, written], scenario).at(-1)!;
    await this.render(spoken);
    return spoken;
  }
}
