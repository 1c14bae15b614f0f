import { distance } from 'fastest-levenshtein';
import { isFarewell } from '../../src/core/stock-phrases.ts';
import { words } from '../../src/core/text.ts';

export type Task = 'book' | 'move' | 'cancel';

/** What one thing that the caller said holds. */
export interface Meaning {
  task?: Task;
  day?: string;
  /** Minutes after midnight. A range gives its middle. */
  minutes?: number;
  isRange: boolean;
  partySize?: number;
  /** A number with nothing to say what it counts. */
  bareNumber?: number;
  name?: string;
  answer?: 'yes' | 'no';
  asksForHelp: boolean;
  asksForPerson: boolean;
  asksToRepeat: boolean;
  asksAboutParking: boolean;
  isGoodbye: boolean;
}

export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const DAYS = /\b(monday|tuesday|wednesday|thursday|friday|saturday|sunday|tonight|tomorrow)\b/g;
const SOUND_ALIKES: Record<string, string> = {
  to: '2',
  too: '2',
  for: '4',
  ate: '8',
  queue: 'q',
  cue: 'q',
  ex: 'x',
};
const BACKCHANNEL_WORD =
  /^(m+|h+m+|m+h+m+|uh|huh|oh|ah|ok|okay|yeah|yep|yes|right|sure|i|see|got|it|all|alright)$/;
const INTERRUPTING_WORD = /^(no|wait|stop|sorry|actually|hold|hang|excuse|what|hello|but)$/;

function withDigits(text: string): string {
  const spelled = new RegExp(`\\b(${NUMBER_WORDS.join('|')})\\b`, 'g');
  return text
    .toLowerCase()
    .replace(spelled, (word) => String(NUMBER_WORDS.indexOf(word)))
    .replace(/\bhalf past (\d+)/g, '$1:30')
    .replace(/\b(\d{1,2})[ .-]?(?:30|thirty)\b/g, '$1:30');
}

/** The restaurant serves only dinner, so every hour is in the evening. */
export function eveningMinutes(hour: number, minute = 0): number {
  return ((hour % 12) + 12) * 60 + minute;
}

function timeIn(text: string): Pick<Meaning, 'minutes' | 'isRange'> {
  const range = /between (\d+)\S* and (\d+)/.exec(text);
  if (range)
    return {
      minutes: (eveningMinutes(Number(range[1])) + eveningMinutes(Number(range[2]))) / 2,
      isRange: true,
    };
  const match =
    /\b(\d{1,2}):(\d\d)/.exec(text) ??
    /\b(\d{1,2}) ?(?:p\.?m|o'clock)/.exec(text) ??
    /\b(?:at|around) (\d{1,2})\b/.exec(text);
  return {
    minutes: match ? eveningMinutes(Number(match[1]), Number(match[2] ?? 0)) : undefined,
    isRange: false,
  };
}

function taskIn(text: string): Task | undefined {
  if (/\bcancel/.test(text)) return 'cancel';
  if (/\b(move|change|reschedule)\b/.test(text)) return 'move';
  return /\b(book|reserve|reservation|table)\b/.test(text) ? 'book' : undefined;
}

function answerIn(text: string): Meaning['answer'] {
  if (/\b(no|nope|wrong)\b/.test(text)) return 'no';
  return /\b(yes|yeah|yep|correct|right|sure|perfect|please do|go ahead)\b/.test(text) ? 'yes' : undefined;
}

export function understand(said: string): Meaning {
  const text = withDigits(said);
  const party =
    /\b(\d{1,2}) (?:people|guests|of us)|\b(?:for|party of) (\d{1,2})\b(?!:| ?p\.?m| o'clock)/.exec(text);
  const bare = /\b\d{1,2}\b/.exec(text);
  return {
    task: taskIn(text),
    day: text.match(DAYS)?.at(-1),
    ...timeIn(text),
    partySize: party ? Number(party[1] ?? party[2]) : undefined,
    bareNumber: bare ? Number(bare[0]) : undefined,
    name: /\b(?:name is|name's|under the name|under) (\p{L}+)/iu.exec(said)?.[1],
    answer: answerIn(text),
    asksForHelp: /\b(help|hours|open|options|tell me|explain)\b/.test(text),
    asksForPerson: /\b(a|real) (person|human)\b/.test(text),
    asksToRepeat: /\b(repeat|say that again|what was that|1 more time)\b/.test(text),
    asksAboutParking: /\bpark/.test(text),
    isGoodbye: isFarewell(said),
  };
}

/** The known code that was spelled out. One character may be misheard, as letters sound alike. */
export function codeIn(said: string, codes: readonly string[]): string | undefined {
  const spelled = words(withDigits(said))
    .map((word) => SOUND_ALIKES[word] ?? word)
    .join('')
    .toUpperCase();
  const isNear = (code: string): boolean =>
    [...spelled].some((_, start) => distance(spelled.slice(start, start + code.length), code) <= 1);
  return codes.find(isNear);
}

/** For a short sound over the agent. The recogniser often has no words for a hum, or wrong ones. */
export function isBackchannel(said: string): boolean {
  const heard = words(said);
  if (heard.some((word) => INTERRUPTING_WORD.test(word))) return false;
  const { day, task, bareNumber } = understand(said);
  const carriesNothing = heard.length <= 2 && !day && !task && bareNumber === undefined;
  return carriesNothing || heard.every((word) => BACKCHANNEL_WORD.test(word));
}

/** What a recogniser makes of a cough or a laugh. */
export function isNoise(said: string): boolean {
  return words(said).every((word) => /^(h?[aeu]+h*|(h[aeu])+h?|h?m+|oh|you|the)$/.test(word));
}

/** Whether a sentence stops on a word that none ends on. */
export function endsOpen(said: string): boolean {
  return /^(a|an|the|to|for|my|is|on|at|about|with|and|but|um|uh)$/.test(words(said).at(-1) ?? '');
}
