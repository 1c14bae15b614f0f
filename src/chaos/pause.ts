import { z } from 'zod';
import { number, spokenText } from '../core/fields.ts';
import { asSpoken } from '../words/as-spoken.ts';
import { isMark, tokenize } from '../words/tokens.ts';
import { defineDisturbance } from './disturbance.ts';
import { callerTurnFields, matchesTurn, needsTurn } from './triggers.ts';

/** The middle one of the gaps between dictated letters and digits, or else of all the gaps between words. */
function usualPlace(text: string): number | undefined {
  const words = tokenize(text, 'en').filter((token) => !isMark(token));
  const isSymbol = (index: number): boolean => /^(\d+|\p{Lu})$/u.test(words[index]!.text.toUpperCase());
  const gaps = [...words.keys()].filter(
    (index) => index > 0 && /\s$/.test(text.slice(0, words[index]!.start)),
  );
  const dictated = gaps.filter((index) => isSymbol(index - 1) && isSymbol(index));
  const choices = dictated.length > 1 ? dictated : gaps;
  return words[choices[choices.length >> 1] ?? -1]?.start;
}

function placeAfter(text: string, after: string): number | undefined {
  const found = text.toLowerCase().indexOf(asSpoken(after).toLowerCase());
  const end = found + asSpoken(after).length;
  const gap = /^\S*\s+(?=\S)/.exec(text.slice(end));
  return found >= 0 && gap ? end + gap[0].length : undefined;
}

export const pause = defineDisturbance({
  schema: z
    .strictObject({
      ...callerTurnFields,
      duration_s: number(z.number().min(0.2).max(10)).default(1).describe('How long.'),
      after: spokenText()
        .optional()
        .describe(
          'The words that it follows. By default it comes in the middle of the digits, else of the line.',
        ),
    })
    .check(needsTurn)
    .describe('The caller stops in the middle of a line, then goes on. The agent should wait.'),

  reshape({ duration_s, after, ...trigger }, lineNumber, line) {
    if (!matchesTurn(trigger, lineNumber)) return undefined;
    // Codes are spelled out first, as their halves would be read as words or amounts.
    const say = line.pauses ? line.say! : asSpoken(line.say ?? '');
    const at = after ? placeAfter(say, after) : usualPlace(say);
    if (at === undefined) {
      const lack =
        line.say === undefined ? 'is a WAV file' : `has no words after ${after ? `"${after}"` : 'its first'}`;
      return trigger.every
        ? undefined
        : `Line ${lineNumber} ${lack}, so it cannot have this pause. Choose another.`;
    }
    const others = line.pauses?.filter((other) => other.at !== at) ?? [];
    return { ...line, say, pauses: [...others, { at, duration_s }].sort((a, b) => a.at - b.at) };
  },
});
