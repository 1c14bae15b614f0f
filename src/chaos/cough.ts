import { z } from 'zod';
import { WORDLESS_NAMES } from '../audio/wordless.ts';
import { audioPath, choice, number } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { defineDisturbance } from './disturbance.ts';
import { anchorFields, interjecting, needsAnchor } from './interjections.ts';

const AFTER_S = 1;

const schema = z
  .strictObject({
    ...anchorFields(AFTER_S, { beforeLine: true }),
    sound: choice(WORDLESS_NAMES).default('cough').describe('Which sound. They are synthesised.'),
    audio: audioPath().optional().describe('A WAV file to play instead.'),
    level_db: number(z.number().min(-40).max(10))
      .default(0)
      .describe("Its level against the caller's speech."),
  })
  .check(needsAnchor)
  .describe('A sound with no words. The agent should carry on, and not answer it.');

function sounds({ sound, audio, level_db }: z.infer<typeof schema>): Sound[] {
  return [{ ...(audio ? { audio } : { wordless: sound }), gain_db: level_db }];
}

export const cough = defineDisturbance({
  schema,
  sounds,
  start: (params, context) =>
    interjecting(params, { sounds: sounds(params), afterS: AFTER_S, takesFloor: false }, context),
});
