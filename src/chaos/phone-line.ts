import { z } from 'zod';
import { phoneLine as carryByPhone } from '../audio/phone-line.ts';
import { defineDisturbance } from './disturbance.ts';
import { idField } from './triggers.ts';

export const phoneLine = defineDisturbance({
  schema: z
    .strictObject({ id: idField })
    .describe("The caller's audio goes through a phone network: 300 to 3400 Hz, and G.711 at 8 kHz."),

  start: () => ({
    carry: carryByPhone(),
    effect: (durationS) => ({ t_s: 0, end_s: durationS, landed: durationS > 0 }),
  }),
});
