import { z } from 'zod';
import { number } from '../core/fields.ts';
import { FRAME_MS } from '../core/time.ts';
import { defineDisturbance } from './disturbance.ts';
import { inWindow, orderedWindow, windowFields, windowInCall } from './triggers.ts';

/** The chance of losing a frame after a kept one and after a lost one, for a long-run share of `loss`. */
function lossChances(loss: number, burstMs: number | undefined): { afterKept: number; afterLost: number } {
  if (burstMs === undefined || loss === 1) return { afterKept: loss, afterLost: loss };
  // Bursts cannot be shorter than the share of loss itself forces them to be.
  const recovery = Math.min(FRAME_MS / burstMs, (1 - loss) / loss);
  return { afterKept: (recovery * loss) / (1 - loss), afterLost: 1 - recovery };
}

export const packetLoss = defineDisturbance({
  schema: z
    .strictObject({
      pct: number(z.number().positive().max(100)).describe(
        "The share of the caller's frames to lose, in percent.",
      ),
      burst_ms: number(z.number().min(FRAME_MS).max(5000))
        .optional()
        .describe('The mean length of a burst of loss. Without it, each frame is lost on its own.'),
      ...windowFields,
    })
    .check(orderedWindow)
    .describe('Frames from the caller are lost, and reach the agent as silence.'),

  start(params, { random }) {
    const { afterKept, afterLost } = lossChances(params.pct / 100, params.burst_ms);
    const lostFrames: number[] = [];
    return {
      loses(frameNumber) {
        if (!inWindow(params, frameNumber)) return false;
        const lost = random() < (lostFrames.at(-1) === frameNumber - 1 ? afterLost : afterKept);
        if (lost) lostFrames.push(frameNumber);
        return lost;
      },
      effect: (durationS) => ({
        ...windowInCall(params, durationS),
        landed: lostFrames.length > 0,
        lost_frames: lostFrames,
      }),
    };
  },
});
