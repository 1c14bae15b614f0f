import { z } from 'zod';
import { dbToPower } from '../audio/level.ts';
import { number } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { inWindow, orderedWindow, windowFields, windowInCall } from './triggers.ts';

export const volume = defineDisturbance({
  schema: z
    .strictObject({
      gain_db: number(z.number().min(-50).max(30)).describe(
        'Under 0 is quieter. From about 10 up, it clips.',
      ),
      ...windowFields,
    })
    .check(orderedWindow)
    .describe("The caller's voice is quieter or louder. Noise keeps its level."),

  start(params) {
    const gain = Math.sqrt(dbToPower(params.gain_db));
    let landed = false;
    return {
      shapeVoice(frame, frameNumber) {
        if (!inWindow(params, frameNumber)) return;
        for (let i = 0; i < frame.length; i++) frame[i]! *= gain;
        landed ||= frame.some((sample) => sample !== 0);
      },
      effect: (durationS) => ({ ...windowInCall(params, durationS), landed }),
    };
  },
});
