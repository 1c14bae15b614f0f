import { doubleMetaphone } from 'double-metaphone';
import { distance } from 'fastest-levenshtein';
import { spelledOut } from './number-words.ts';
import { compilePattern, isPattern, phrasesOf } from './patterns.ts';
import { isNumber, withDigitsJoined, withSigns, wordsOf } from './spoken-words.ts';
import { type Range, searchTokens, type Token, textsOf } from './tokens.ts';

/** A place where a transcript has a phrase, or something like it. */
export interface PhraseMatch extends Range {
  /** What would stand there if the phrase was said. */
  phrase: string;
  /** `sound`: other words with the same consonants and nearly the same letters. `near`: not far from it. */
  likeness: 'exact' | 'sound' | 'near';
}

const ENDINGS = /^(s|es|d|l?ed|l?ing|l?ation)$/;
const SAME_SOUND_LETTERS = 0.2;
const NEAR = { letters: 0.34, lettersIfSoundsAlike: 0.7, sounds: 0.3 };
/** Shorter phrases are near to too many words. */
const MIN_NEAR_LETTERS = 4;

function isExact(window: readonly string[], phrase: readonly string[], takesEnding: boolean): boolean {
  const isSpelledOut = window.length > 2 && window.every(({ length }) => length === 1);
  if (isSpelledOut && window.join('') === phrase.join('')) return true;
  if (window.length !== phrase.length) return false;
  const [last, wantedLast] = [window.at(-1)!, phrase.at(-1)!];
  const ending = last.startsWith(wantedLast) ? last.slice(wantedLast.length) : undefined;
  const endsAlike = ending === '' || ending === "'s" || (takesEnding && ENDINGS.test(ending ?? ''));
  return endsAlike && phrase.slice(0, -1).every((word, i) => word === window[i]);
}

/** How far some letters are from a phrase's, from 0 up. `undefined` if too far to be it. */
function likenessOf(
  letters: string,
  wanted: string,
  wantedSounds: string[],
): [PhraseMatch['likeness'], number] | undefined {
  const letterShare = distance(letters, wanted) / Math.max(letters.length, wanted.length);
  if (letterShare > NEAR.lettersIfSoundsAlike) return undefined;
  const soundShares = doubleMetaphone(letters).flatMap((sound) =>
    wantedSounds.map((other) => (other ? distance(sound, other) / other.length : 1)),
  );
  const soundShare = Math.min(...soundShares);
  if (letterShare === 0 || (soundShare === 0 && letterShare <= SAME_SOUND_LETTERS))
    return ['sound', letterShare];
  const isNear = letterShare <= NEAR.letters || soundShare <= NEAR.sounds;
  return isNear ? ['near', letterShare + soundShare] : undefined;
}

function matchesOfPhrase(
  text: string,
  words: readonly Token[],
  phrase: string,
  language: string,
): [PhraseMatch, number][] {
  const wanted = textsOf(withDigitsJoined(wordsOf(phrase, language)));
  // "Refund" is in "refunded", but "Bill" is not in "billed".
  const takesEnding = /(^|\s)\p{Ll}{4,}\W*$/u.test(phrase);
  const lettersOf = (texts: string[]): string =>
    texts.map((word) => spelledOut(word, language).replace(/[ '-]/g, '')).join('');
  const wantedLetters = lettersOf(textsOf(wordsOf(phrase, language)));
  const wantedSounds = doubleMetaphone(wantedLetters);
  const found: [PhraseMatch, number][] = [];
  for (let from = 0; from < words.length; from++) {
    for (let to = from + 1; to <= words.length; to++) {
      const window = textsOf(words.slice(from, to));
      const letters = lettersOf(window);
      if (letters.length > 1.5 * wantedLetters.length + 4 && !window.every(isNumber)) break;
      if (to - from > wantedLetters.length) break;
      const place = { start: words[from]!.start, end: words[to - 1]!.end, phrase };
      const crossesSentences =
        /\p{L}{2}[.?!] /u.test(text.slice(place.start, place.end)) && !/[.?!] /.test(phrase);
      const joined = textsOf(withDigitsJoined(words.slice(from, to)));
      if (isExact(joined, wanted, takesEnding) && !crossesSentences)
        found.push([{ ...place, likeness: 'exact' }, -1]);
      else if (wantedLetters.length >= MIN_NEAR_LETTERS) {
        const [likeness, cost] = likenessOf(letters, wantedLetters, wantedSounds) ?? [];
        if (likeness) found.push([{ ...place, likeness }, cost!]);
      }
    }
  }
  return found;
}

/** A pattern is tried on the transcript as written, and without its punctuation with numbers in each of their forms. */
function matchesOfPattern(
  text: string,
  words: readonly Token[],
  says: string,
  language: string,
): PhraseMatch[] {
  const pattern = compilePattern(says);
  const asWritten = [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  const inWords = words.map((word) => ({ ...word, text: spelledOut(word.text, language) }));
  const inTokens = [words, inWords, withSigns(withDigitsJoined(words))].flatMap((tokens) =>
    searchTokens(tokens, [pattern]),
  );
  return [...asWritten, ...inTokens]
    .filter(({ start, end }) => end > start)
    .map(({ start, end }) => ({ start, end, phrase: text.slice(start, end), likeness: 'exact' }));
}

/** Where a transcript has a phrase or pattern, or could have it if the recogniser spelled it otherwise. Best first. */
export function findPhrase(
  text: string,
  says: string,
  language: string,
  asPattern = isPattern(says),
): PhraseMatch[] {
  const words = wordsOf(text, language);
  // A list of words finds whole words, as each would alone.
  const isList = /^[\p{L}' |]+$/u.test(says);
  const byPattern = asPattern && !isList ? matchesOfPattern(text, words, says, language) : [];
  const bySound = (asPattern ? phrasesOf(says) : [says])
    .flatMap((phrase) => matchesOfPhrase(text, words, phrase, language))
    .sort(([, a], [, b]) => a - b)
    .map(([match]) => match);
  const kept: PhraseMatch[] = [];
  for (const match of [...byPattern, ...bySound]) {
    if (!kept.some(({ start, end }) => start < match.end && match.start < end)) kept.push(match);
  }
  return kept;
}

/** For a live caller, who has no time for a second look. */
export function seemsToSay(text: string, says: string, language: string): boolean {
  return findPhrase(text, says, language).some(({ likeness }) => likeness !== 'near');
}

/** A recogniser gives capitals to what it makes of a strange name, and mostly gets the first sound right. */
export function mayHideName(text: string, says: string): boolean {
  const firstSound = (word: string): string | undefined => doubleMetaphone(word)[0][0];
  const wanted = new Set(
    phrasesOf(says)
      .filter((phrase) => !phrase.includes(' '))
      .map(firstSound),
  );
  const names = text.match(/(?<=[^.?!] )\p{Lu}\p{L}{2,}/gu) ?? [];
  return names.some((name) => !/day$/.test(name) && wanted.has(firstSound(name)));
}
