import { z } from 'zod';
import { dbToPower, meanPower } from '../audio/level.ts';
import { BED_NAMES, isBedName } from '../audio/noise-beds.ts';
import { audioPath, number } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { canonicalName, suggest } from '../core/text.ts';
import { toSeconds } from '../core/time.ts';
import { defineDisturbance } from './disturbance.ts';
import { idField } from './triggers.ts';

export function isBedFile(bed: string): boolean {
  return /[./\\]/.test(bed);
}

function bedSound(bed: string): Sound {
  return isBedName(canonicalName(bed)) ? { bed: canonicalName(bed) } : { audio: bed };
}

export const noise = defineDisturbance({
  schema: z
    .strictObject({
      id: idField,
      bed: audioPath()
        .refine((bed) => isBedName(canonicalName(bed)) || isBedFile(bed), {
          error: ({ input }) =>
            `is neither a built-in noise nor a WAV file. ${suggest(String(input), BED_NAMES)}`,
        })
        .default('street')
        .describe(`${BED_NAMES.map((name) => `\`${name}\``).join(', ')}, or a WAV file. It loops.`),
      snr_db: number(z.number().min(-5).max(60))
        .default(15)
        .describe("The power of the caller's speech, pauses left out, over the mean power of the noise."),
    })
    .describe('Background noise under the caller for the whole call.'),

  sounds: ({ bed }) => [bedSound(bed)],

  start({ bed, snr_db }, { random, clipOf, speechPower }) {
    const { samples } = clipOf(bedSound(bed));
    const gain = Math.sqrt(speechPower / dbToPower(snr_db) / meanPower(samples)) / 32_768;
    const firstSample = Math.floor(random() * samples.length);
    let position = firstSample;
    return {
      mixInto(frame) {
        for (let i = 0; i < frame.length; i++) frame[i]! += samples[position++ % samples.length]! * gain;
      },
      effect: (durationS) => ({
        t_s: 0,
        end_s: durationS,
        landed: position > firstSample,
        bed_offset_s: toSeconds(firstSample),
      }),
    };
  },
});
