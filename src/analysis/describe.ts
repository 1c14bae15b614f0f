import type { Stretch } from '../core/heard.ts';
import { scoredCriteria } from '../core/opinion.ts';
import { isText } from '../core/plan.ts';
import type { CallResult } from '../core/results.ts';
import { AUDIO_CHECKS } from './checks/index.ts';
import { listDisturbances, type Timeline } from './timeline.ts';

export function describeSpeech({
  start_s,
  end_s,
  text,
  untranscribed,
}: Stretch): CallResult['speech']['agent'][number] {
  return { start_s, end_s, text, ...(untranscribed && { untranscribed }) };
}

/** What happened in a call, with no verdict yet. */
export function describe(timeline: Timeline): CallResult {
  const { plan, durationS, caller, stretches, replies, ended, opinion } = timeline;
  const isTyped = isText(plan);
  return {
    id: plan.id,
    scenario: plan.scenario,
    trial: plan.trial,
    seed: plan.seed,
    agent: plan.agent,
    transport: plan.transport,
    verdict: 'not_run',
    duration_s: durationS,
    recording: durationS > 0 && !isTyped ? `calls/${plan.id}/call.wav` : null,
    speech: {
      caller: caller.map(({ start_s, end_s, kind, text }) => ({ start_s, end_s, kind, text })),
      agent: stretches.map(describeSpeech),
    },
    replies: (isTyped ? [] : replies).map(({ fromS, latencyS, heldS }) => ({
      at_s: fromS,
      latency_s: latencyS,
      held_s: heldS,
    })),
    disturbances: listDisturbances(timeline),
    metrics: {},
    findings: [],
    ...(isTyped && { not_applicable: AUDIO_CHECKS }),
    ...(opinion?.scores && {
      opinion: { model: opinion.model!, criteria: scoredCriteria(plan.expect.criteria, opinion) },
    }),
    harness: { frame_late_p99_ms: ended.frame_late_p99_ms },
  };
}
