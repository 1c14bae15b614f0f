import type { SpeechNotes } from '../../callers/caller.ts';
import type { CallEvent, EndReason } from '../../core/events.ts';
import type { CallRecord, Stretch } from '../../core/heard.ts';
import type { Said } from '../../core/persona.ts';
import type { Span } from '../../core/spans.ts';
import { round3 } from '../../core/time.ts';

/** A message takes no time, but the checks need each to have a span of its own. */
const MESSAGE_S = 0.01;

/** A call in text, kept in the form that a spoken one has. */
export class ChatLog {
  readonly said: Said[] = [];
  private readonly events: CallEvent[] = [{ type: 'connected', t_s: 0 }];
  private readonly stretches: Stretch[] = [];
  private readonly startMs = performance.now();
  private lastEndS = 0;

  get nowS(): number {
    return round3(Math.max(this.lastEndS + MESSAGE_S, (performance.now() - this.startMs) / 1000));
  }

  wordsSince(fromS: number): string[] {
    return this.stretches.filter(({ end_s }) => end_s > fromS).map(({ text }) => text);
  }

  add(event: CallEvent): void {
    this.events.push(event);
  }

  addAgent(text: string): void {
    this.said.push({ speaker: 'agent', text });
    this.stretches.push({ ...this.nextSpan(), text, ending: 'faded' });
  }

  /** Returns its time. */
  addCaller(text: string, notes: SpeechNotes): number {
    const span = this.nextSpan();
    this.said.push({ speaker: 'caller', text });
    this.add({
      type: 'caller_speech',
      t_s: span.start_s,
      end_s: span.end_s,
      text,
      voiced: [span],
      queued_s: 0,
      ...notes,
    });
    return span.start_s;
  }

  close(reason: EndReason, detail?: string): Pick<CallRecord, 'events' | 'heard'> {
    const { stretches } = this;
    const sounds = stretches.map(({ start_s, end_s }) => ({ start_s, end_s }));
    return {
      events: [
        ...this.events,
        { type: 'ended', t_s: this.nowS, reason, detail, unplayed_s: 0, frame_late_p99_ms: 0 },
      ],
      heard: { format: 1, sounds, stretches, audible: false },
    };
  }

  private nextSpan(): Span {
    const start_s = this.nowS;
    this.lastEndS = round3(start_s + MESSAGE_S);
    return { start_s, end_s: this.lastEndS };
  }
}
