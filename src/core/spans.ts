import { z } from 'zod';

export const spanSchema = z.object({ start_s: z.number(), end_s: z.number() });
export type Span = z.infer<typeof spanSchema>;

/** Joins ordered spans that lie less than `gapS` apart. */
export function mergeSpans(spans: readonly Span[], gapS: number): Span[] {
  const merged: Span[] = [];
  for (const { start_s, end_s } of spans) {
    const last = merged.at(-1);
    if (last && start_s - last.end_s < gapS) last.end_s = Math.max(last.end_s, end_s);
    else merged.push({ start_s, end_s });
  }
  return merged;
}

/** The parts of `spans` that lie inside `window`. */
export function clipSpans(spans: readonly Span[], window: Span): Span[] {
  return spans
    .filter((span) => span.end_s > window.start_s && span.start_s < window.end_s)
    .map((span) => ({
      start_s: Math.max(span.start_s, window.start_s),
      end_s: Math.min(span.end_s, window.end_s),
    }))
    .filter((span) => span.end_s > span.start_s);
}

export function lengthS({ start_s, end_s }: Span): number {
  return end_s - start_s;
}

export function totalS(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + span.end_s - span.start_s, 0);
}
