import { CallbackError } from '../core/errors.ts';
import { BROKEN_ENDS, type CallEvent, eventsOf } from '../core/events.ts';
import type { RecordingMode } from '../core/persona.ts';
import { isFarewell } from '../core/stock-phrases.ts';
import { shownPath } from '../files.ts';
import { fingerprintOf, performed } from '../scenario/persona.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import type { Scenario } from '../scenario/resolve-scenario.ts';
import { RecordedCallers } from '../store/recorded-callers.ts';
import type { PersonaMind } from './persona-mind.ts';

/** Decides whether a persona's call is improvised or says its recorded lines, and records new ones. */
export class Casting {
  private readonly callers: RecordedCallers;

  constructor(
    readonly scenario: Scenario,
    private readonly mode: RecordingMode,
    private readonly folder: string,
    private readonly onNotice: (text: string) => void,
  ) {
    this.callers = new RecordedCallers(folder);
  }

  /** With its recorded lines as its script, if it is to say those. */
  cast(draft: Draft): Draft {
    const { mode, scenario } = this;
    if (mode === 'off' || mode === 'record') return draft;
    const recorded = this.callers.read(draft.id);
    if (recorded?.persona === fingerprintOf(scenario))
      return { ...draft, script: performed(recorded.lines, scenario) };
    const cause = recorded
      ? `The caller of "${scenario.id}" has changed since its lines were recorded.`
      : `There are no recorded lines for ${draft.id} in ${shownPath(this.folder)}.`;
    if (mode === 'replay')
      throw new CallbackError(cause, 'Record them with `callback run --record`, and commit them.');
    if (recorded) this.onNotice(cause);
    return draft;
  }

  /** Only a call that came to its own end is worth saying again. Resolves to a notice if it was kept. */
  async keep(callId: string, mind: PersonaMind, events: readonly CallEvent[]): Promise<string | undefined> {
    const { reason } = eventsOf(events, 'ended')[0]!;
    const lastWords = eventsOf(events, 'agent_words').at(-1)?.text ?? '';
    const isOver = mind.isDone || (reason === 'agent_hangup' && isFarewell(lastWords));
    const isWhole = isOver && !BROKEN_ENDS.includes(reason);
    if (this.mode === 'off' || !isWhole) return undefined;
    await this.callers.write(callId, {
      format: 1,
      persona: fingerprintOf(this.scenario),
      model: mind.model.name,
      lines: mind.lines,
    });
    return `Personas' lines were recorded in ${shownPath(this.folder)}. Commit them, and later runs need no model for these callers.`;
  }
}
