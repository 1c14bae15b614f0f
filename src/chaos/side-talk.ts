import { z } from 'zod';
import { audioPath, choice, number, spokenText } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { VOICE_NAMES } from '../core/voices.ts';
import { defineDisturbance } from './disturbance.ts';
import { anchorFields, interjecting, needsAnchor } from './interjections.ts';

const AFTER_S = 1;
const STOCK_WORDS = 'Just put it down by the window.';

const schema = z
  .strictObject({
    ...anchorFields(AFTER_S, { beforeLine: true }),
    say: spokenText().optional().describe(`The words. By default "${STOCK_WORDS}"`),
    audio: audioPath().optional().describe('A WAV file to play instead.'),
    voice: choice(VOICE_NAMES).default('male_us_2').describe('Who says them.'),
    level_db: number(z.number().min(-40).max(10))
      .default(-15)
      .describe("Their level against the caller's speech."),
    length_s: number(z.number().min(0.02).max(60)).optional().describe('Cut them off after this long.'),
  })
  .check(needsAnchor)
  .describe(
    'Somebody in the room says something that is not for the agent. It should carry on, and not answer.',
  );

function sounds({ say = STOCK_WORDS, audio, voice, level_db, length_s }: z.infer<typeof schema>): Sound[] {
  return [{ ...(audio ? { audio } : { say, voice }), gain_db: level_db, length_s }];
}

export const sideTalk = defineDisturbance({
  schema,
  sounds,
  hasStockWords: true,
  start: (params, context) =>
    interjecting(params, { sounds: sounds(params), afterS: AFTER_S, takesFloor: false }, context),
});
