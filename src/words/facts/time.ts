import { searchTokens, type TokenMatch, tokenize, withAmounts } from '../tokens.ts';
import { type FactKind, type Mention, teenNeighbours } from './kind.ts';

// A value is "7:30", with "am" or "pm" after it if that is known.

const HOUR = '(?<hour>[01]?\\d|2[0-4])';
const MINUTE = '(?<minute>[0-5]\\d)';
const HALF_OF_DAY =
  '(?<half>[ap] ?m|(?:in the|this|tomorrow|(?:on )?\\p{L}+day) (?:morning|afternoon|evening|night)|at night|tonight)';
const MAYBE_HALF = `(?: ${HALF_OF_DAY})?`;
const AFTER_CUE =
  '(?<=\\b(?:at|around|by|until|till|(?:booked|confirmed|scheduled|set|moved|changed) (?:for|to)) )';
const NOT_AN_AMOUNT = '(?! (?:people|guests|dollars|euros|pounds|percent|minutes|hours|days|of|\\d))';

const CLOCK_FACE = `${HOUR}:${MINUTE}(?::\\d\\d)?${MAYBE_HALF}`;
const ENGLISH = [
  `(?<=\\b(?:between|from) )${HOUR}(?= (?:and|to|until) \\d)`,
  `(?!5 |10 |20 )${HOUR}(?= to \\d\\S* (?:[ap] ?m|o'clock))`,
  `(?:a )?(?<offset>half|quarter|5|10|20|25|\\d\\d? minutes)(?: ,(?= past))? (?<way>past|after|to|before) (?:${HOUR}|(?<named>noon|midnight))(?: o'clock)?${MAYBE_HALF}`,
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
  const tokens = withAmounts(text, tokenize(text, language));
  return searchTokens(tokens, language === 'en' ? ENGLISH : ANY_LANGUAGE);
}

/** As in "tomorrow morning at 7:30". */
function withEarlierHalf(match: TokenMatch, text: string): TokenMatch {
  const earlier = /(?<!good )\b(morning|afternoon|evening|tonight),? (?:at|around) $/i.exec(
    text.slice(0, match.start),
  );
  return { ...match, groups: { ...match.groups, half: match.groups.half ?? earlier?.[1]?.toLowerCase() } };
}

/** The minutes after midnight of a time as a back end writes it, on a 24-hour clock unless it says otherwise. */
export function clockMinutes(written: string): number | undefined {
  const isTime = /^(\d{4}-\d\d-\d\d[T ])?\d\d?(:\d\d| ?[ap]\.?m)/i.test(written.trim());
  const [hour, minute, half] = (isTime && time.read(written.trim(), 'en')?.split(/[: ]/)) || [];
  if (hour === undefined) return undefined;
  return (half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)) * 60 + Number(minute);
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
  const inWords = groups.half?.includes(' ') && groups.half.length > 3 && half === heard.split(' ')[1];
  const suffix = groups.half ? ` ${inWords ? groups.half : half}` : '';
  return faces.map((written) => written + suffix);
}

export const time: FactKind = {
  example: '"7:30 pm", "19:30" or "half past seven"',
  read(written) {
    const [, face, hour] =
      /^(?:\d{4}-\d\d-\d\d[T ]|(?=\d\d:\d\d:))((\d\d):\d\d)(?!.*[ap]m)/i.exec(written) ?? [];
    // A machine's clock has 24 hours, so its 10:30 is in the morning.
    const clock = face
      ? `${face} ${Number(hour) < 12 ? 'am' : 'pm'}`
      : written.replace(/(?<=\d)h(?=\d)/i, ':');
    const [match, another] = timesIn(`at ${clock}`, 'en');
    return match && !another ? valueIn(match) : undefined;
  },
  mentions: (text, wanted) =>
    timesIn(text, wanted.language).map((match): Mention => {
      const value = valueIn(withEarlierHalf(match, text));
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
