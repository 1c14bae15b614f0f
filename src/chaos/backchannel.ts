import { z } from 'zod';
import { audioPath, spokenText } from '../core/fields.ts';
import type { Sound } from '../core/plan.ts';
import { defineDisturbance } from './disturbance.ts';
import { anchorFields, interjecting, needsAnchor, oneOrMore, soundsIn, textField } from './interjections.ts';

const AFTER_S = 1.2;

const schema = z
  .strictObject({
    ...anchorFields(AFTER_S),
    say: oneOrMore(spokenText()).describe(
      'A phrase, or a list for the seed to pick from. By default "mm-hmm".',
    ),
    audio: oneOrMore(audioPath()).describe('A WAV file, or a list of them, to play instead.'),
    text: textField,
  })
  .check(needsAnchor)
  .describe('A short acknowledgement while the agent speaks. The agent should talk through it.');

function sounds(params: z.infer<typeof schema>): Sound[] {
  const given = soundsIn(params);
  return given.length > 0 ? given : [{ say: 'mm-hmm' }];
}

export const backchannel = defineDisturbance({
  schema,
  sounds,
  start: (params, context) =>
    interjecting(params, { sounds: sounds(params), afterS: AFTER_S, takesFloor: false }, context),
});
