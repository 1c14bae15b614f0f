import { type CallEvent, eventsOf } from '../core/events.ts';
import { clipSpans, mergeSpans, type Span, totalS } from '../core/spans.ts';
import { FRAME_S, FRAME_SAMPLES, toSamples } from '../core/time.ts';

/** What Callback did to the line, on purpose or not. None of it may be charged to the agent. */
export class LineConditions {
  private readonly heldMs: readonly number[];
  private readonly lost: Span[];
  /** Times in which no frames left, whether we meant that or not. */
  private readonly stalls: Span[];

  constructor(
    events: readonly CallEvent[],
    private readonly jitterMemoryS: number,
  ) {
    this.heldMs = eventsOf(events, 'frames_held')[0]?.held_ms ?? [];
    const lostFrames = eventsOf(events, 'line_effect').flatMap((effect) => effect.lost_frames ?? []);
    const outages = eventsOf(events, 'line_effect').flatMap((effect) => effect.outages ?? []);
    const lost = lostFrames.map((frame) => ({ start_s: frame * FRAME_S, end_s: (frame + 1) * FRAME_S }));
    this.lost = mergeSpans(
      [...lost, ...outages].sort((a, b) => a.start_s - b.start_s),
      FRAME_S / 2,
    );
    this.stalls = [
      ...eventsOf(events, 'stall').map(({ t_s, end_s }) => ({ start_s: t_s, end_s })),
      ...outages,
    ];
  }

  /** How long jitter held the caller's sound of this moment. */
  heldS(atS: number): number {
    return (this.heldMs[Math.floor(toSamples(atS) / FRAME_SAMPLES)] ?? 0) / 1000;
  }

  longestHeldS({ start_s, end_s }: Span): number {
    const frames = this.heldMs.slice(Math.floor(start_s / FRAME_S), Math.ceil(end_s / FRAME_S));
    return frames.reduce((longest, heldMs) => Math.max(longest, heldMs), 0) / 1000;
  }

  lostS(window: Span): number {
    return totalS(clipSpans(this.lost, window));
  }

  /** Whether the agent got less than half of some speech. */
  mostlyLost(voiced: readonly Span[]): boolean {
    return voiced.reduce((sum, span) => sum + this.lostS(span), 0) > totalS(voiced) / 2;
  }

  /** The longest time in `window` for which the agent got nothing of the caller. */
  longestHoleS(window: Span): number {
    const holes = clipSpans([...this.lost, ...this.stalls], window).map((hole) => hole.end_s - hole.start_s);
    return Math.max(this.longestHeldS(window), ...holes);
  }

  /** How much of a delay over `window` may be ours, past the `heldS` that is already taken off it. */
  doubtS(window: Span, heldS: number): number {
    // A jitter buffer stays as deep as the longest delay that it has lately met.
    const before = { start_s: Math.max(0, window.start_s - this.jitterMemoryS), end_s: window.start_s };
    const stallsBeforeS = clipSpans(this.stalls, before).map((stall) => stall.end_s - stall.start_s);
    const bufferedS = Math.max(this.longestHeldS({ ...window, start_s: before.start_s }), ...stallsBeforeS);
    return totalS(clipSpans(this.stalls, window)) + Math.max(0, bufferedS - heldS);
  }
}
