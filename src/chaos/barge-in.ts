import { z } from 'zod';
import { audioPath, spokenText } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { anchorFields, interjecting, needsAnchor, oneOrMore, soundsIn, textField } from './interjections.ts';
import { exactlyOneOf } from './triggers.ts';

const AFTER_S = 0.8;

export const bargeIn = defineDisturbance({
  schema: z
    .strictObject({
      ...anchorFields(AFTER_S),
      say: oneOrMore(spokenText()).describe('What the caller says, or a list for the seed to pick from.'),
      audio: oneOrMore(audioPath()).describe('A WAV file, or a list of them, to play instead.'),
      text: textField,
    })
    .check(needsAnchor, exactlyOneOf('say', 'audio'))
    .describe('The caller speaks out of turn. The agent should stop, then answer.'),

  sounds: (params) => soundsIn(params),

  start: (params, context) =>
    interjecting(params, { sounds: soundsIn(params), afterS: AFTER_S, takesFloor: true }, context),
});
