import { MAX_FRAME_LATE_P99_MS } from '../core/bounds.ts';
import { isFiller } from '../core/stock-phrases.ts';
import { hungUpOnThought } from './thinking.ts';
import type { Timeline } from './timeline.ts';

const REMEDY = 'Lower --concurrency, or use a quieter machine.';

/** Whether the caller went on after "let me check", as those words were recognised too late. */
function ranOverFiller({ prompts, stretches }: Timeline): boolean {
  return prompts.some(
    ({ is_blind, start_s }) =>
      is_blind && isFiller(stretches.findLast(({ end_s }) => end_s <= start_s)?.text ?? ''),
  );
}

/** Why a failure in this call may be Callback's own doing. */
export function whySpoiled(timeline: Timeline): string | undefined {
  const lateMs = timeline.ended.frame_late_p99_ms;
  const untrusted = `so the failure that it saw cannot be trusted. ${REMEDY}`;
  if (lateMs > MAX_FRAME_LATE_P99_MS)
    return `Callback's own frames were ${Math.round(lateMs)} ms late at p99 (limit ${MAX_FRAME_LATE_P99_MS} ms), ${untrusted}`;
  if (hungUpOnThought(timeline))
    return "The agent hung up while the caller's model kept it waiting, so that cannot be held against it. Choose a faster model, or lower --concurrency.";
  return ranOverFiller(timeline)
    ? `Callback recognised too late that the agent had asked the caller to wait, ${untrusted}`
    : undefined;
}
