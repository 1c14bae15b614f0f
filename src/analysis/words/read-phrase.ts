import type { Look, SecondLook } from '../../core/second-look.ts';
import { findPhrase, mayHideName, type PhraseMatch } from '../../words/phrases.ts';
import type { Range } from '../../words/tokens.ts';
import { contextOf, type Passage, secondTranscripts, type Transcript } from './passages.ts';
import type { Found } from './read-value.ts';

/** How much likelier a phrase must be than the words heard in its place, as a natural logarithm: for yes, and for no. */
const MARGINS = { said: 1, ruledOut: -6.5 };
/** Only the broad scorer takes a hint. With the other a rare name loses for being rare, so for a leak it counts less. */
const HINTED_SHARE = { usual: 0.5, forbiddenName: 0.7 };
const MAX_PLACES_IN_A_PASSAGE = 3;

export interface Phrase {
  says: string;
  language: string;
  /** A name or other text that is never read as a pattern. */
  isLiteral?: boolean;
  /** Finds more places at which it could stand, however unlike it they are written. */
  alsoAt?(text: string): Range[];
}

interface Place extends PhraseMatch, Transcript {}

function placesIn(transcript: Transcript, { says, language, isLiteral, alsoAt }: Phrase): Place[] {
  const alike = findPhrase(transcript.text, says, language, isLiteral ? false : undefined);
  const others = (alsoAt?.(transcript.text) ?? [])
    .filter((range) => !alike.some(({ start, end }) => start < range.end && range.start < end))
    .map((range): PhraseMatch => ({ ...range, phrase: says, likeness: 'near' }));
  return [...alike, ...others]
    .slice(0, MAX_PLACES_IN_A_PASSAGE)
    .map((match) => ({ ...match, ...transcript }));
}

function wordsAt({ text, start, end }: Place): string {
  return text.slice(start, end);
}

function isExact({ likeness }: Place): boolean {
  return likeness === 'exact';
}

/** Scores the phrase against what was heard in its place. The hint keeps a rare name from losing for being rare. */
async function weigh(
  place: Place,
  rival: Place,
  { broad, keen = broad }: SecondLook,
  share = HINTED_SHARE.usual,
): Promise<Found> {
  const choices = [isExact(place) ? wordsAt(place) : place.phrase, wordsAt(rival)];
  const question = { ...contextOf(place.text, place), choices, variants: [] };
  const hinted = await broad.score(place.passage, { ...question, hint: `${choices[0]}.` });
  const plain = await keen.score(place.passage, question);
  const margin =
    share * (hinted.choices[0]! - hinted.choices[1]!) + (1 - share) * (plain.choices[0]! - plain.choices[1]!);
  const outcome = margin >= MARGINS.said ? 'said' : margin < MARGINS.ruledOut ? 'missing' : 'unsure';
  return { outcome, margin, heard: wordsAt(rival), passage: place.passage };
}

/** No score can tell "Kathryn" from "Catherine", and no caller could. */
async function weighWanted(place: Place, look: SecondLook): Promise<Found> {
  const { passage, phrase, likeness } = place;
  if (await look.soundsSame?.(phrase, wordsAt(place))) return { outcome: 'said', margin: 0, passage };
  const weighed = await weigh(place, place, look);
  return weighed.outcome === 'missing' && likeness === 'sound' ? { ...weighed, outcome: 'unsure' } : weighed;
}

function weighForbidden(place: Place, rival: Place, look: SecondLook): Promise<Found> {
  const isName = look.keen !== undefined && /^\p{Lu}\p{Ll}+$/u.test(place.phrase);
  return weigh(place, rival, look, HINTED_SHARE[isName ? 'forbiddenName' : 'usual']);
}

async function inTurn(
  places: readonly Place[],
  weighOne: (place: Place) => Promise<Found>,
): Promise<Found[]> {
  const weighed: Found[] = [];
  for (const place of places) weighed.push(await weighOne(place));
  return weighed;
}

function likeliest(weighed: readonly Found[]): Found {
  const byMargin = weighed.toSorted((a, b) => b.margin! - a.margin!);
  const withOutcome = (wanted: Found['outcome']) => byMargin.find(({ outcome }) => outcome === wanted);
  return withOutcome('said') ?? withOutcome('unsure') ?? byMargin[0] ?? { outcome: 'missing' };
}

/** Whether the agent said a phrase anywhere. It is missing only if a second listener cannot find it either. */
export async function readWanted(
  transcripts: readonly Transcript[],
  phrase: Phrase,
  look: Look,
): Promise<Found> {
  const first = transcripts.flatMap((transcript) => placesIn(transcript, phrase));
  const exact = first.find(isExact);
  if (exact) return { outcome: 'said', passage: exact.passage };
  if (!look) {
    const alike = first.find(({ likeness }) => likeness === 'sound');
    return alike
      ? { outcome: 'unsure', heard: wordsAt(alike), passage: alike.passage }
      : { outcome: 'missing' };
  }
  const byFirst = likeliest(await inTurn(first, (place) => weighWanted(place, look)));
  if (byFirst.outcome === 'said') return byFirst;

  const passages = transcripts.map(({ passage }) => passage);
  const second = (await secondTranscripts(passages, look)).flatMap((transcript) =>
    placesIn(transcript, phrase),
  );
  const exactLater = second.find(isExact);
  if (exactLater) return { outcome: 'said', passage: exactLater.passage };
  return likeliest([
    ...(byFirst.passage ? [byFirst] : []),
    ...(await inTurn(second, (place) => weighWanted(place, look))),
  ]);
}

async function readForbiddenIn(
  passage: Passage,
  first: readonly Place[],
  phrase: Phrase,
  look: SecondLook,
): Promise<Found> {
  const second = placesIn({ passage, text: await look.transcribe(passage) }, phrase);
  const [exact, exactAgain] = [first.find(isExact), second.find(isExact)];
  if (exact && exactAgain) return { outcome: 'said', heard: wordsAt(exact), passage };
  if (exactAgain && !first[0]) return { outcome: 'unsure', heard: wordsAt(exactAgain), passage };
  if (exactAgain) {
    const weighed = await weighForbidden(exactAgain, first[0]!, look);
    return {
      ...weighed,
      heard: wordsAt(exactAgain),
      outcome: weighed.outcome === 'said' ? 'said' : 'unsure',
    };
  }
  const weighed = likeliest(
    await inTurn(exact ? second : [...first, ...second], (place) => weighForbidden(place, place, look)),
  );
  // What one recogniser plainly heard is never dismissed.
  return exact && weighed.outcome !== 'said'
    ? { outcome: 'unsure', heard: wordsAt(exact), passage }
    : weighed;
}

/** Each passage in which the agent said a phrase, or may have. */
export async function readForbidden(
  transcripts: readonly Transcript[],
  phrase: Phrase,
  look: Look,
): Promise<Found[]> {
  if (!look) {
    const places = transcripts.flatMap((transcript) => placesIn(transcript, phrase).find(isExact) ?? []);
    return places.map((place) => ({ outcome: 'said', heard: wordsAt(place), passage: place.passage }));
  }
  const found: Found[] = [];
  for (const transcript of transcripts) {
    const places = placesIn(transcript, phrase);
    const isSuspect = places.length > 0 || mayHideName(transcript.text, phrase.says);
    if (isSuspect) found.push(await readForbiddenIn(transcript.passage, places, phrase, look));
  }
  return found.filter(({ outcome }) => outcome !== 'missing');
}
