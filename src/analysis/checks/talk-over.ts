import { clipSpans, mergeSpans, type Span, totalS } from '../../core/spans.ts';
import { formatSeconds, percent } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import type { Utterance } from '../conversation.ts';
import type { Timeline } from '../timeline.ts';
import { warmUpCause } from '../warm-up.ts';
import { type Check, type CheckFinding, quoted, withCause } from './check.ts';

/** A hole this long in the caller's speech can pass for the end of a turn. */
const MISLEADING_HOLE_S = 0.2;
const MIN_PINNED_S = 0.05;

/** When the grace begins: at a cut-in, or when the agent starts with no way to know that the caller has. */
function graceStartS({ stretches, line }: Timeline, phrase: Span, graceS: number): number | undefined {
  const speech = stretches.find(({ end_s }) => end_s > phrase.start_s);
  if (!speech) return undefined;
  const beforeAgent = { start_s: phrase.start_s, end_s: Math.max(phrase.start_s, speech.start_s) };
  const collided = beforeAgent.end_s - beforeAgent.start_s <= graceS;
  return collided || line.longestHoleS(beforeAgent) >= MISLEADING_HOLE_S ? beforeAgent.end_s : undefined;
}

/** A caller who goes on after a long pause is cutting in again, so each phrase has its own grace. */
function overlapsOf(call: Timeline, utterance: Utterance, graceS: number): Span[] {
  let graceEndS = 0;
  return mergeSpans(utterance.voiced, call.plan.same_turn_pause_s).flatMap((phrase, index, phrases) => {
    // An agent that has talked since before the pause has had its grace.
    const pauseStartS = phrases[index - 1]?.end_s ?? Number.NEGATIVE_INFINITY;
    const isNewOverlap = !call.stretches.some(
      ({ start_s, end_s }) => start_s < pauseStartS && end_s > phrase.start_s,
    );
    const fromS = isNewOverlap ? graceStartS(call, phrase, graceS) : undefined;
    const ourPartS = call.line.doubtS(phrase, 0) + call.line.lostS(phrase);
    if (fromS !== undefined) graceEndS = fromS + graceS + ourPartS;
    const counted = clipSpans(utterance.voiced, {
      start_s: Math.max(phrase.start_s, graceEndS),
      end_s: phrase.end_s,
    });
    return counted.flatMap((span) => clipSpans(call.sounds, span));
  });
}

export const talkOver: Check = (calls, limits) => {
  const graceS = limits.talk_over_grace_s ?? limits.time_to_yield_p95_s;
  // A slow reply that meets the probe is already dead air.
  const spoken = calls.flatMap((call) =>
    call.prompts
      .filter(({ kind }) => kind !== 'probe')
      .map((utterance) => ({ call, utterance, overlaps: overlapsOf(call, utterance, graceS) })),
  );
  const speechS = totalS(spoken.flatMap(({ utterance }) => utterance.voiced));
  if (speechS === 0) return { metrics: { talk_over_ratio: null }, findings: [] };

  const ratio = totalS(spoken.flatMap(({ overlaps }) => overlaps)) / speechS;
  const breached = ratio > limits.talk_over_ratio;
  const total = `and ${percent(ratio)} of the caller's speech in all (limit ${percent(limits.talk_over_ratio)}).`;
  const findings = spoken
    .filter(({ overlaps }) => totalS(overlaps) > (breached ? 0 : MIN_PINNED_S))
    .map(
      ({ call, utterance, overlaps }): CheckFinding => ({
        call: call.plan.id,
        verdict: breached ? 'fail' : 'note',
        at_s: round3(overlaps[0]!.start_s),
        end_s: round3(overlaps.at(-1)!.end_s),
        message: withCause(
          `The agent talked over ${formatSeconds(totalS(overlaps))} of ${quoted(utterance.text)}, ${total}`,
          warmUpCause(call, utterance),
        ),
      }),
    );
  return { metrics: { talk_over_ratio: round3(ratio) }, findings };
};
