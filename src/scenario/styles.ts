import type { ScriptLine } from '../core/plan.ts';
import { between, pick, type Random, randomStream } from '../core/random.ts';
import { isClosing } from '../core/stock-phrases.ts';
import { round3 } from '../core/time.ts';

/** A speaker who is looking for a word stops after one of these. */
const BEFORE_THE_HARD_WORD = /(?<=\s(?:a|the|to|for|my|is|on|at|about|with)\s)(?=\S)/g;
const HESITATION_S = [0.5, 0.8] as const;
const COURTESIES = [
  /^(hi|hello|hey|good (morning|afternoon|evening))( there)?[,.!]+\s+(?=\S)/i,
  /^(i('d| would) like to|i (want|need) to|(can|could) you( please)?)\s+/i,
  /,?\s+(please|thanks|thank you|would be (lovely|great|fine))(?=[.?!]*$)/i,
];
/** None holds a number, a day, a yes or a no, so none changes what the line asks. */
const PREAMBLES = [
  'Well, I was talking to my sister about this earlier, and anyway,',
  'So, it has been such a long week, you know how it is, but',
  'I was meaning to sort this out on the bus, and then I forgot, so,',
  'I had all this written down somewhere, and the cat sat on it, anyway,',
];

/** As it would be written in the middle of a sentence. */
function runOn(say: string): string {
  return say.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());
}

function hesitant(say: string, random: Random): ScriptLine {
  const opened = `${pick(random, ['Um', 'Uh'])}, ${runOn(say)}`;
  const places = [...opened.matchAll(BEFORE_THE_HARD_WORD)].map(({ index }) => index);
  if (places.length === 0) return { say: opened };
  return {
    say: opened,
    pauses: [{ at: pick(random, places), duration_s: round3(between(random, ...HESITATION_S)) }],
  };
}

function terse(say: string): ScriptLine {
  const bare = COURTESIES.reduce((text, courtesy) => text.replace(courtesy, ''), say);
  return { say: bare[0]!.toUpperCase() + bare.slice(1) };
}

function rambling(say: string, random: Random): ScriptLine {
  return { say: `${pick(random, PREAMBLES)} ${runOn(say)}` };
}

/** Articles are what speakers of many languages leave out. An "A" may be a letter of a code, so it stays. */
function nonNative(say: string): ScriptLine {
  return { say: say.replace(/(?<=\s)(an?|the) (?=\p{Ll}{2})/gu, '') };
}

const STYLES = { hesitant, terse, rambling, non_native: nonNative };
export type Style = keyof typeof STYLES;
export const STYLE_NAMES = Object.keys(STYLES) as Style[];

/** A line comes out the same in every call, so that it is synthesised once. A goodbye is left as it is. */
export function inStyle(script: readonly ScriptLine[], style: Style | undefined): ScriptLine[] {
  return script.map((line, index) => {
    if (!style || line.say === undefined || isClosing(line.say)) return line;
    return { ...line, ...STYLES[style](line.say, randomStream(style, index, line.say)) };
  });
}
