import { isMark, type Range, type Token, tokenize } from '../tokens.ts';
import type { Wanted } from './kind.ts';

/** One or more letters or digits, as a speaker who spells would say them in one go: "D as in Delta", "double five". */
export interface Item extends Range {
  symbols: string;
  /** How a second look should write it, if not one symbol at a time. */
  phrase?: string;
  /** Whether it could as well be a word of the sentence around it, as "for" and "a" can. */
  isWeak: boolean;
  /** Whether, though weak, it stands as the last of a series would: "two, nine listed here". */
  mayBelong?: boolean;
  /** The everyday word that it was written as. That may be just what was said. */
  word?: string;
  /** Whether it could be no symbol even between two others. */
  mayJoin?: boolean;
}

function table(entries: string): Map<string, string> {
  const groups = entries.split(',').map((entry) => entry.trim().split(' '));
  return new Map(groups.flatMap(([symbol, ...names]) => names.map((name) => [name, symbol!] as const)));
}

const NATO_WORDS =
  `alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november
  oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu`.split(/\s+/);

/** What recognisers write for a letter or digit, in English. */
const SOUND_ALIKES =
  table(`0 oh nought, 1 won, 2 to too, 4 for, 8 ate, 9 niner, A ay, B be bee, C see sea cee, D dee,
  F ef eff, G gee, H aitch, I eye, J jay, K kay, L el elle, M em, N en and, P pee pea, Q queue cue, R are ar,
  S ess, T tea tee, U you, V vee, X ex, Y why, Z zed zee said`);
const EVERYDAY_WORD = /^(to|too|for|be|see|and|are|you|why|said)$/;
const SEPARATORS = new Set(
  'dash hyphen then slash space dot capital lowercase letter number followed by'.split(' '),
);
const REPEATS: Record<string, number> = { double: 2, triple: 3, treble: 3, quadruple: 4 };
const ZEROS: Record<string, string> = { hundred: '00', thousand: '000' };
const LONGEST_COUNT_DIGITS = 2;
/** A number before one of these counts something, and is no part of a code. */
const UNIT = /^(people|am|pm|o'clock|percent|(?!is$|as$|was$|has$|does$|thanks$|yes$|this$|its$)\p{L}+s)$/u;

/** These go on from a code's last digit, so they start no phrase of its own. */
const LINKING_WORDS = new Set(
  `when with please shortly which was has will right okay correct anything double triple about after again anytime around
  before between but can could did does during each either every first from goodbye have here how however instead into
  just later may next now once only our over same should since soon still thank thanks that the there they this through
  today tomorrow tonight under unless until used using via what whenever where while within without would yesterday
  your`.split(/\s+/),
);

const OWN_PHRASE =
  /^(1 (more|moment|second|last|other)|\d (people|guests|am|pm|o'clock|percent)|i (am|have|will|can|think|see|just|also|hope|found))$/;

/** None of these follows "I" or "a" in a sentence. */
const AFTER_A_CODE =
  /^(for|when|with|at|on|in|to|by|is|as|and|or|if|so|please|before|after|during|until|from|how|thanks|goodbye)$/;

/** A speaker says "oh" for both, so no ear can tell them apart. */
export function asSymbols(text: string): string {
  return text
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replaceAll('O', '0');
}

/** In many accents E is said as A, and I as E. */
const RHYMES = ['BCDEGPTVZ3', 'MN', 'FSX', 'AJK8H', 'IYR5', '59', 'QUW2', '0L', 'AE', 'EI'];

/** Whether two values differ only in symbols that are easily taken for each other. */
export function soundAlike(first: string, second: string): boolean {
  const places = [...first].flatMap((symbol, i) => (symbol === second[i] ? [] : i));
  if (first.length !== second.length || places.length === 0) return false;
  return places.every((i) => RHYMES.some((group) => group.includes(first[i]!) && group.includes(second[i]!)));
}

class Reader {
  private readonly tokens: Token[];

  constructor(
    private readonly source: string,
    private readonly language: string,
    private readonly wanted: string,
  ) {
    this.tokens = tokenize(source, language);
  }

  runs(): Item[][] {
    const runs: Item[][] = [[]];
    for (let at = 0; at < this.tokens.length; ) {
      const token = this.tokens[at]!;
      const [item, next] = this.phraseAt(at) ?? [this.singleAt(at), at + 1];
      if (item) runs.at(-1)!.push(item.isWeak && this.mayBelong(at) ? { ...item, mayBelong: true } : item);
      else if (!(isMark(token) && token.text !== '?') && !SEPARATORS.has(token.text)) runs.push([]);
      at = next;
    }
    return runs.filter((run) => run.length > 0);
  }

  private textAt(at: number): string {
    return this.tokens[at]?.text ?? '';
  }

  /** An item of several words, and the index of the token after it. */
  private phraseAt(at: number): [Item, number] | undefined {
    const upTo = (next: number, symbols: string): [Item, number] => {
      const [start, end] = [this.tokens[at]!.start, this.tokens[next - 1]!.end];
      return [{ start, end, symbols, phrase: this.source.slice(start, end), isWeak: false }, next];
    };
    const [first, second] = [this.textAt(at), this.textAt(at + 1)];
    if (first === 'x' && second === 'ray') return upTo(at + 2, 'X');
    if (first === 'double' && /^(u|you)$/.test(second)) return upTo(at + 2, 'W');
    const repeatedAt = second === ',' ? at + 2 : at + 1;
    const following = Object.hasOwn(REPEATS, first) ? this.singleAt(repeatedAt)?.symbols : undefined;
    if (following) return upTo(repeatedAt + 1, following[0]!.repeat(REPEATS[first]! - 1) + following);

    // "B as in Bravo", run together.
    const [slurred, example] = [/^(\p{L})'s$/u.exec(first)?.[1], this.textAt(at + 2)];
    if (slurred && /^(and|in)$/.test(second) && example.startsWith(slurred))
      return upTo(at + 3, asSymbols(slurred));

    const own = this.singleAt(at)?.symbols;
    if (own && /^\d$/.test(own) && Object.hasOwn(ZEROS, second)) {
      const andRest = this.textAt(at + 2) === 'and' ? this.textAt(at + 3) : '';
      const rest = /^\d\d?$/.test(andRest) ? andRest : /^\d\d$/.exec(this.textAt(at + 2))?.[0];
      const symbols = own + (rest ?? '').padStart(ZEROS[second]!.length, '0');
      return upTo(at + 2 + (rest ? 1 + Number(rest === andRest) : 0), symbols);
    }
    return own && /\D$|^.$/.test(own) ? this.exampleAfter(at, own, upTo) : undefined;
  }

  /** In "B as in Boston" the word is easier to hear than the letter, so the word decides. */
  private exampleAfter(
    at: number,
    own: string,
    upTo: (next: number, symbols: string) => [Item, number],
  ): [Item, number] | undefined {
    const from = /^[,.]$/.test(this.textAt(at + 1)) ? at + 2 : at + 1;
    const [earlier, letter] = [own.slice(0, -1), own.at(-1)];
    const isAsIn = /^(as|is) in$|^as and$/.test(`${this.textAt(from)} ${this.textAt(from + 1)}`);
    const wordAt = isAsIn ? from + 2 : from + 1;
    const word = this.textAt(wordAt);
    if (word === 'x' && this.textAt(wordAt + 1) === 'ray' && isAsIn) return upTo(wordAt + 2, `${earlier}X`);
    if (!/^\p{L}{3}/u.test(word)) return undefined;
    const initial = asSymbols(word[0]!);
    const isFor = /^(for|like|de)$/.test(this.textAt(from)) && initial === letter;
    const isExample = isAsIn && (this.textAt(from) === 'as' || initial === letter);
    return isExample || isFor ? upTo(wordAt + 1, earlier + initial) : undefined;
  }

  /** Whether a number belongs to the words after it, as in "4821, two large pizzas" or "one moment". */
  private opensPhrase(at: number): boolean {
    const [before, next] = [this.tokens[at - 1], this.textAt(at + 1)];
    if (LINKING_WORDS.has(next) || this.textAt(at).length > LONGEST_COUNT_DIGITS) return false;
    if (UNIT.test(next) || OWN_PHRASE.test(`${this.textAt(at)} ${next}`)) return true;
    const isWord = /^\p{L}{3,}$/u.test(next) && !this.singleAt(at + 1);
    return before !== undefined && isMark(before) && isWord;
  }

  /** Whether a vowel could be a word of the sentence, as in "4821 I think", and not as in "4821 I for you". */
  private mayBeWord(at: number): boolean {
    const [{ text, written }, after] = [this.tokens[at]!, this.tokens[at + 1]];
    if (!/^([aieoy]|oh)$/.test(text) || !after || isMark(after)) return false;
    const isLetter =
      /^[ey]$/.test(text) || AFTER_A_CODE.test(after.text) || (text !== 'a' && /^\d/.test(after.text));
    if (this.language === 'en' && isLetter) return false;
    return after.written.length > 1 || written === 'a';
  }

  private mayBelong(at: number): boolean {
    const { text, written } = this.tokens[at]!;
    const before = this.textAt(this.textAt(at - 1) === ',' ? at - 2 : at - 1);
    const isSymbol = /^[\di]$/.test(text) || written === 'A';
    return isSymbol && /^[\p{L}\d]$/u.test(before) && !OWN_PHRASE.test(`${text} ${this.textAt(at + 1)}`);
  }

  private singleAt(at: number): Item | undefined {
    const [before, token, after] = [this.tokens[at - 1], this.tokens[at], this.tokens[at + 1]];
    if (!token || isMark(token)) return undefined;
    const { text, written, start, end } = token;
    const item = (symbols: string, isWeak: boolean): Item => ({
      start,
      end,
      symbols: asSymbols(symbols),
      isWeak,
    });
    const runsOn = after !== undefined && !isMark(after);
    if (/^\d+([.,:/]\d+)*$/.test(text)) return item(text, /[:/]/.test(text) || this.opensPhrase(at));

    const touchesNumber = [before?.end === start && before, after?.start === end && after].some(
      (other) => other && /^\d/.test(other.written),
    );
    if (/^[AP]\. ?M/.test(written)) return item(text, true);
    if (/^\p{L}+$/u.test(text) && touchesNumber) return item(text, false);
    if (/^[b-df-hj-np-tv-xz]{2,}$/.test(text) && !/^(mrs?|ms|dr|st|pm|hm+)$/.test(text))
      return item(text, false);
    if (/^\p{Lu}{2,}$/u.test(written)) return item(text, text === 'ok' || text === 'id');
    if (/^\p{L}$/u.test(text)) return item(text, this.mayBeWord(at));
    if (NATO_WORDS.includes(text)) return { ...item(text[0]!, runsOn), phrase: written };
    const symbol = this.language === 'en' ? SOUND_ALIKES.get(text) : undefined;
    if (symbol !== undefined) {
      const word = EVERYDAY_WORD.test(text) ? written : undefined;
      return {
        ...item(symbol, text === 'oh' ? this.mayBeWord(at) : runsOn || text === 'said'),
        word,
        mayJoin: text === 'and' && after !== undefined && after.text !== '.',
      };
    }
    // Recognisers run letters together, as in "g72 yezn".
    return /^\p{L}+$/u.test(text) && this.wanted.includes(asSymbols(text)) ? item(text, false) : undefined;
  }
}

/** Each unbroken series of spelled letters and digits in a transcript. */
export function symbolRuns(text: string, { language, value }: Wanted): Item[][] {
  return new Reader(text, language, value).runs();
}
