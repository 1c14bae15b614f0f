import { z } from 'zod';
import { number } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { inWindow, orderedWindow, windowFields, windowInCall } from './triggers.ts';

export const jitter = defineDisturbance({
  schema: z
    .strictObject({
      ms: number(z.number().min(1).max(1000)).describe('Each frame is held for a random time up to this.'),
      ...windowFields,
    })
    .check(orderedWindow)
    .describe('Frames from the caller arrive late and in clumps, but in order.'),

  start(params, { random }) {
    const delaysMs: number[] = [];
    return {
      delayMs(frameNumber) {
        if (!inWindow(params, frameNumber)) return 0;
        const delayMs = Math.round(random() * params.ms);
        delaysMs.push(delayMs);
        return delayMs;
      },
      effect: (durationS) => ({
        ...windowInCall(params, durationS),
        landed: delaysMs.some((delayMs) => delayMs > 0),
        delays_ms: delaysMs,
      }),
    };
  },
});
