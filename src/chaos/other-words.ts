import { z } from 'zod';
import { audioPath, spokenText } from '../core/fields.ts';
import { defineDisturbance } from './disturbance.ts';
import { callerTurnFields, exactlyOneOf, matchesTurn, needsTurn } from './triggers.ts';

/** A disturbance that says something else in place of a script line. */
function otherWords(description: string, stockWords?: string, fields: z.ZodRawShape = {}) {
  const schema = z
    .strictObject({
      ...callerTurnFields,
      say: spokenText()
        .optional()
        .describe(`What the caller says.${stockWords ? ` By default "${stockWords}"` : ''}`),
      audio: audioPath().optional().describe('A WAV file to play instead.'),
      ...fields,
    })
    .check(needsTurn, ...(stockWords ? [] : [exactlyOneOf('say', 'audio')]))
    .describe(`In place of a line, ${description}.`);
  return defineDisturbance({
    schema,
    hasStockWords: stockWords !== undefined,
    replace(params, line) {
      if (!matchesTurn(params, line)) return undefined;
      return params.audio ? { audio: params.audio, text: params.say } : { say: params.say ?? stockWords };
    },
  });
}

export const changeMind = otherWords('the caller changes a detail of the request', undefined, {
  updates: z.record(z.string(), z.unknown()).optional().describe('What a persona knows from then on.'),
});

export const askForHuman = otherWords(
  'the caller asks for a person',
  'I would like to speak to a person, please.',
);

export const repeatRequest = otherWords(
  'the caller asks to hear the last reply again',
  'Sorry, could you repeat that?',
);
