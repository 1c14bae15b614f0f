import { z } from 'zod';
import { dbToPower } from '../audio/level.ts';
import { number } from '../core/fields.ts';
import { FRAME_SAMPLES, toSamples } from '../core/time.ts';
import { defineDisturbance } from './disturbance.ts';
import { inWindow, orderedWindow, windowFields, windowInCall } from './triggers.ts';

export const echo = defineDisturbance({
  schema: z
    .strictObject({
      delay_ms: number(z.number().min(40).max(900)).default(150).describe('How long after it was played.'),
      level_db: number(z.number().min(-60).max(0))
        .default(-20)
        .describe('Its level against what the agent sent.'),
      ...windowFields,
    })
    .check(orderedWindow)
    .describe("The agent's own voice comes back to it, as from a speakerphone. It should take no notice."),

  start(params, { agentAudio }) {
    const gain = Math.sqrt(dbToPower(params.level_db)) / 32_768;
    let landed = false;
    return {
      mixInto(frame, frameNumber) {
        if (!inWindow(params, frameNumber)) return;
        const fromSample = frameNumber * FRAME_SAMPLES - toSamples(params.delay_ms / 1000);
        const played = agentAudio(fromSample, fromSample + FRAME_SAMPLES);
        for (let i = 0; i < frame.length; i++) frame[i]! += played[i]! * gain;
        landed ||= played.some((sample) => sample !== 0);
      },
      effect: (durationS) => ({ ...windowInCall(params, durationS), landed }),
    };
  },
});
