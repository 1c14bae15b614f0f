import { withLiveWords, withWords } from '../../analysis/hear.ts';
import { judgeAlone } from '../../analysis/judge.ts';
import type { Phrase } from '../../analysis/recorded/caller-kinds.ts';
import { joinParts } from '../../analysis/recorded/parts.ts';
import { phrasesOf, recordOf } from '../../analysis/recorded/record.ts';
import { type FoundSides, refuseUnrelated } from '../../analysis/recorded/sides.ts';
import { eventsOf } from '../../core/events.ts';
import type { CallRecord } from '../../core/heard.ts';
import type { Plan } from '../../core/plan.ts';
import { clipSpans, lengthS, type Span } from '../../core/spans.ts';
import { Worker } from '../../speech/worker.ts';
import type { RunFolder } from '../../store/run-folder.ts';
import type { CallSource } from '../../store/two-sides.ts';
import type { Recordings } from '../recordings.ts';

/** The first recogniser seldom fails on longer speech. */
const LONGEST_RETRIED_S = 3;

interface ListenerOptions {
  callCount: number;
  processCount: number;
  hearsWords: boolean;
}

/** The overlaps on whose kind a verdict hangs. Turns are left out, as a model makes up words for a cough. */
function decisiveDoubts(record: CallRecord): Span[] {
  const reviews = judgeAlone(record).result.findings.filter(({ verdict }) => verdict === 'review');
  return eventsOf(record.events, 'caller_speech')
    .filter(({ in_doubt, kind }) => in_doubt && kind !== 'turn')
    .filter(({ t_s, end_s }) => reviews.some(({ at_s }) => at_s >= t_s && at_s <= end_s))
    .map(({ t_s, end_s }) => ({ start_s: t_s, end_s }));
}

/** Turns users' recordings into calls of a run. */
export class Listener {
  private readonly intake: Worker<typeof import('./intake-worker.ts')>;
  private callsToTakeIn: number;

  constructor(
    private readonly run: RunFolder,
    private readonly recordings: Recordings,
    private readonly options: ListenerOptions,
  ) {
    this.intake = new Worker('src/runner/recorded/intake-worker.js', {
      urgency: 'later',
      processCount: options.processCount,
    });
    this.callsToTakeIn = options.callCount;
  }

  /** `blank` is the plan of a call in which the caller says nothing. */
  async listen(blank: Plan, source: CallSource): Promise<CallRecord> {
    const found = await this.takeIn(blank, source);
    const phrases = phrasesOf(found, blank.same_turn_pause_s);
    if (!this.options.hearsWords) return recordOf(blank, found, phrases);

    const { transcriber } = this.recordings;
    const [agent] = await Promise.all([
      withWords(withLiveWords(found.agent, []), (span) =>
        transcriber.wordsIn(this.run, blank, 'agent', span),
      ),
      ...phrases.map(async (phrase) => {
        phrase.text = await transcriber.wordsIn(this.run, blank, 'caller', phrase);
      }),
    ]);
    const sides = { ...found, agent };
    await this.listenAgain(blank, phrases, decisiveDoubts(recordOf(blank, sides, phrases)));
    return recordOf(blank, sides, phrases);
  }

  close(): Promise<void> {
    return this.intake.close();
  }

  private async takeIn(plan: Plan, source: CallSource): Promise<FoundSides> {
    try {
      const vadPath = (await this.recordings.models.pathsOf('silero')).recording!;
      const call = { runPath: this.run.path, callId: plan.id };
      const spans = await this.intake.run('takeIn', { ...call, source });
      const parts = spans.map((span) =>
        this.intake.run('hearPart', { ...call, span, pauseS: plan.same_turn_pause_s, vadPath }),
      );
      const found = joinParts(await Promise.all(parts));
      refuseUnrelated(found);
      return found;
    } finally {
      // The recogniser is about to need its memory.
      if (--this.callsToTakeIn === 0) await this.close();
    }
  }

  private async listenAgain(plan: Plan, phrases: Phrase[], doubts: readonly Span[]): Promise<void> {
    for (const phrase of phrases) {
      if (lengthS(phrase) > LONGEST_RETRIED_S || clipSpans(doubts, phrase).length === 0) continue;
      // Whisper also has words for a hum.
      const again = this.recordings.transcriber.wordsIn(
        this.run,
        { ...plan, recognizer: 'whisper' },
        'caller',
        phrase,
      );
      phrase.text = (await again) || phrase.text;
    }
  }
}
