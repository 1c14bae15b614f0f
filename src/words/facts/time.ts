import { searchTokens, type TokenMatch, tokenize, withAmounts } from '../tokens.ts';
import { type FactKind, type Mention, teenNeighbours } from './kind.ts';

// A value is "7:30", with "am" or "pm" after it if that is known.

const HOUR = '(?<hour>[01]?\\d|2[0-4])';
const MINUTE = '(?<minute>[0-5]\\d)';
const HALF_OF_DAY =
  '(?<half>[ap] ?m|in the (?:morning|afternoon|evening)|this (?:morning|afternoon|evening)|at night|tonight)';
const MAYBE_HALF = `(?: ${HALF_OF_DAY})?`;
const AFTER_CUE =
  '(?<=\\b(?:at|around|by|until|till|(?:booked|confirmed|scheduled|set|moved|changed) (?:for|to)) )';
const NOT_AN_AMOUNT = '(?! (?:people|guests|dollars|euros|pounds|percent|minutes|hours|days|of|\\d))';

const CLOCK_FACE = `${HOUR}:${MINUTE}(?::\\d\\d)?${MAYBE_HALF}`;
const ENGLISH = [
  `(?:a )?(?<offset>half|quarter|5|10|20|25|\\d\\d? minutes) (?<way>past|after|to|before) (?:${HOUR}|(?<named>noon|midnight))(?: o'clock)?${MAYBE_HALF}`,
  CLOCK_FACE,
  `(?<![$€£₹] )${HOUR}[. ]${MINUTE}${MAYBE_HALF}${NOT_AN_AMOUNT}`,
  `${HOUR} (?:oh|o|0) (?<minute>\\d)${MAYBE_HALF}${NOT_AN_AMOUNT}`,
  `${HOUR}${MINUTE} (?:${HALF_OF_DAY}|hours)`,
  `${AFTER_CUE}${HOUR}${MINUTE}${NOT_AN_AMOUNT}`,
  `(?<offset>half) ${HOUR}${MAYBE_HALF}`,
  `${HOUR} (?:o'clock${MAYBE_HALF})`,
  `(?:12 )?(?<named>noon|midday|midnight)`,
  `${HOUR} ${HALF_OF_DAY}`,
  `${AFTER_CUE}${HOUR}${NOT_AN_AMOUNT}`,
  `${HOUR}(?= or \\d)`,
];
const ANY_LANGUAGE = [CLOCK_FACE, `${HOUR}(?:\\.| h | y | e | uhr | heures )${MINUTE}`];
const OFFSET_MINUTES: Record<string, number> = { half: 30, quarter: 15 };
const DAY_MINUTES = 24 * 60;

function valueIn({ groups: { hour = '', minute = '0', half, offset, way, named } }: TokenMatch): string {
  let hours = named ? Number(named !== 'midnight') * 12 : Number(hour);
  const isCertain = named !== undefined || half !== undefined || hours > 12 || hour.startsWith('0');
  if (half && hours <= 12) {
    const isMorning = /^a ?m$|morning/.test(half) || (hours === 12 && /night/.test(half));
    hours = (hours % 12) + (isMorning ? 0 : 12);
  }
  const offsetMinutes = offset ? (OFFSET_MINUTES[offset] ?? Number.parseInt(offset, 10)) : 0;
  const sign = way === 'to' || way === 'before' ? -1 : 1;
  const minutes = (hours * 60 + Number(minute) + sign * offsetMinutes + DAY_MINUTES) % DAY_MINUTES;
  const face = `${Math.floor(minutes / 60) % 12 || 12}:${String(minutes % 60).padStart(2, '0')}`;
  return isCertain ? `${face} ${minutes < DAY_MINUTES / 2 ? 'am' : 'pm'}` : face;
}

function timesIn(text: string, language: string): TokenMatch[] {
  return searchTokens(
    withAmounts(text, tokenize(text, language)),
    language === 'en' ? ENGLISH : ANY_LANGUAGE,
  );
}

function agree(said: string, wanted: string): boolean {
  const [[face, half], [wantedFace, wantedHalf]] = [said.split(' '), wanted.split(' ')];
  return face === wantedFace && (!half || !wantedHalf || half === wantedHalf);
}

/** The half of the day is written only where it was heard, so that no reading loses for a word that was not said. */
function spellings(value: string, { groups }: TokenMatch, heard: string): string[] {
  const [face = '', half = heard.split(' ')[1]] = value.split(' ');
  const [hour, minute] = face.split(':');
  if (Number(groups.hour) > 12) return [`${(Number(hour) % 12) + (half === 'am' ? 0 : 12)}:${minute}`];
  const faces = minute === '00' ? [`${hour} o'clock`, hour!] : [face, `${hour}.${minute}`];
  if (groups.offset && minute === '30') faces.push(`half past ${hour}`);
  if (groups.offset && minute === '15') faces.push(`quarter past ${hour}`);
  if (groups.offset && minute === '45') faces.push(`quarter to ${(Number(hour) % 12) + 1}`);
  const inWords = groups.half?.includes('the') && half === heard.split(' ')[1];
  const suffix = groups.half ? ` ${inWords ? groups.half : half}` : '';
  return faces.map((written) => written + suffix);
}

export const time: FactKind = {
  example: '"7:30 pm", "19:30" or "half past seven"',
  read(written) {
    const clock =
      /^\d{4}-\d\d-\d\d[T ](\d\d:\d\d)/.exec(written)?.[1] ?? written.replace(/(?<=\d)h(?=\d)/i, ':');
    const [match, another] = timesIn(`at ${clock}`, 'en');
    return match && !another ? valueIn(match) : undefined;
  },
  mentions: (text, wanted) =>
    timesIn(text, wanted.language).map((match): Mention => {
      const value = valueIn(match);
      return {
        start: match.start,
        end: match.end,
        value,
        relation: agree(value, wanted.value) ? 'same' : 'other',
        spellings: (other) => spellings(other, match, value),
      };
    }),
  neighbours: (value) => teenNeighbours(value).filter((other) => /:[0-5]/.test(other)),
};
