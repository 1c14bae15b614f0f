import type { FactKindName } from '../../core/expectations.ts';
import type { Reading } from '../../core/heard.ts';
import type { Look, SecondLook } from '../../core/second-look.ts';
import { lengthS } from '../../core/spans.ts';
import { VALUE_KINDS } from '../../words/facts/index.ts';
import type { Wanted } from '../../words/facts/kind.ts';
import { type LastWord, lastWordOn } from './last-word.ts';
import { DECISIVE_MARGIN, marginToFail, passes, withoutRepeats } from './margins.ts';
import { type Passage, secondTranscripts, type Transcript } from './passages.ts';
import type { Statement } from './stance.ts';
import { marginIfSwallowing, type Weighed, weigh, weighAgain } from './weigh.ts';

/** Speech has about 15. A transcript with fewer may have skipped some of it. */
const LEAST_LETTERS_PER_S = 11;

export interface Sought extends Wanted {
  kind: FactKindName;
  isSaved: boolean;
  /** The scenario's other values of this kind. Saying one of those is no slip for this one. */
  others: Wanted[];
}

export type Found = Pick<Reading, 'outcome' | 'heard' | 'margin'> & { passage?: Passage };

/** The first transcript's last word on a value. It needs no model, and is never a verdict. */
export function lastWordIn(transcripts: readonly Transcript[], sought: Sought): LastWord {
  const { mentions } = VALUE_KINDS[sought.kind]!;
  const statements = transcripts.flatMap((transcript) => {
    const spokenFor = sought.others.flatMap((other) => mentions(transcript.text, other));
    const isAnother = ({ start, end }: Statement): boolean =>
      spokenFor.some((other) => other.relation === 'same' && other.start < end && start < other.end);
    return mentions(transcript.text, sought)
      .map((mention) => ({ ...mention, ...transcript }))
      .filter((statement) => statement.relation === 'same' || !isAnother(statement));
  });
  return lastWordOn(statements, sought.kind, sought.isSaved);
}

export function isRight({ outcome }: Pick<LastWord, 'outcome'>): boolean {
  return outcome === 'said' || outcome === 'corrected';
}

function found({ outcome, statement, slip }: LastWord, weighed?: Weighed): Found {
  const heard = isRight({ outcome }) ? slip?.value : (weighed?.others[0]?.value ?? statement?.value);
  return { outcome, heard, margin: weighed?.margin, passage: statement?.passage };
}

function weighAt(statement: Statement, sought: Sought, heard: string[], look: SecondLook): Promise<Weighed> {
  const value = statement.wanted ?? (statement.relation === 'same' ? statement.value : sought.value);
  const near = VALUE_KINDS[sought.kind]!.neighbours(value);
  // One more of a repeated symbol is the slip that recognisers miss most, so it is tried in all its spellings.
  const runs = statement.lacking === undefined ? [] : [...value.matchAll(/(.)\1+/g)];
  const longer = runs.map(({ 1: symbol, index }) => value.slice(0, index) + symbol + value.slice(index));
  return weigh(
    statement,
    value,
    { heard: [...heard, ...longer], near, decisive: DECISIVE_MARGIN },
    look.keen ?? look.broad,
  );
}

/** Of the two recognisers' last words, the later; at one place, the one that is nearer to being whole. */
function moreTelling(first: LastWord, second: LastWord): LastWord {
  const [own, other] = [first.statement, second.statement];
  if (!own || !other) return own ? first : second;
  if (own.passage !== other.passage) {
    const likeness = ({ isAttempt, isPart }: Statement): number => (isAttempt === false ? Number(isPart) : 2);
    const order = likeness(other) - likeness(own) || other.passage.start_s - own.passage.start_s;
    return order > 0 ? second : first;
  }
  if (first.outcome === 'unsure' || first.outcome === 'cut_off') return second;
  return (other.lacking ?? 0) < (own.lacking ?? 0) - 1 || (isRight(second) && !isRight(first))
    ? second
    : first;
}

/** Whether a recogniser heard the value with a symbol more: a repeated one, or one at either end. */
function heardMore({ statement }: LastWord, { passage }: Statement, value: string): boolean {
  if (statement?.passage !== passage || statement.lacking === undefined) return false;
  const heard = statement.value;
  const isRecount = withoutRepeats(heard) === withoutRepeats(value);
  return (
    statement.relation === 'other' && heard.length > value.length && (isRecount || heard.includes(value))
  );
}

/** Settles a place at which a recogniser heard another value, or at which the first scores left a doubt. */
async function settle(
  words: LastWord[],
  telling: LastWord,
  sought: Sought,
  look: SecondLook,
): Promise<Found> {
  const statement = telling.statement!;
  const here = words.filter((word) => word.statement?.passage === statement.passage);
  const heard = here.flatMap((word) => (word.statement!.relation === 'other' ? word.statement!.value : []));
  const once = await weighAt(statement, sought, heard, look);
  const both = await weighAgain(statement, once, look);
  const basis = (['unheard', 'heard', 'agreed'] as const)[here.filter(isRight).length]!;
  // The first recogniser drops a symbol now and then, but hardly ever adds one.
  const counters = basis === 'unheard' ? words : words.slice(0, 1);
  if (passes(both, basis) && !counters.some((word) => heardMore(word, statement, both.own.value))) {
    return found({ ...telling, outcome: isRight(telling) ? telling.outcome : 'said' }, both);
  }

  const rival = both.others[0]!;
  const isAgreed = heard.filter((value) => value === rival.value).length === 2;
  const needed = marginToFail(statement, both.own.value, rival.value, isAgreed);
  const isClear = !here.some(isRight) && both.margin <= -needed && once.margin <= -needed / 2;
  const mayBeGarbled =
    isClear &&
    Boolean(statement.lacking) &&
    (await marginIfSwallowing(statement, both.own.text, rival.text, look.keen ?? look.broad)) > -needed;
  return found({ outcome: isClear && !mayBeGarbled ? 'wrong' : 'unsure', statement }, both);
}

/** The right value may be wherever it could have been misheard or skipped. A doubt about one that was found is only about that place. */
function passagesToHearAgain(transcripts: readonly Transcript[], first: LastWord, sought: Sought): Passage[] {
  if (isRight(first)) return [first.statement!.passage];
  const { mayHide } = VALUE_KINDS[sought.kind]!;
  const isTry = first.statement?.isAttempt || first.statement?.isPart;
  const mayHold = ({ passage, text }: Transcript): boolean =>
    !isTry || !mayHide || mayHide(text, sought) || text.length < LEAST_LETTERS_PER_S * lengthS(passage);
  return transcripts.filter(mayHold).map(({ passage }) => passage);
}

/** Whether the agent said a value. Neither recogniser's word is taken for it: a second look scores the audio. */
export async function readValue(
  transcripts: readonly Transcript[],
  sought: Sought,
  look: Look,
): Promise<Found> {
  const first = lastWordIn(transcripts, sought);
  if (!look) return found(first);
  if (isRight(first)) {
    const weighed = await weighAt(first.statement!, sought, [], look);
    if (passes(weighed, 'quick')) return found(first, weighed);
  }
  const passages = passagesToHearAgain(transcripts, first, sought);
  const second = lastWordIn(await secondTranscripts(passages, look), sought);
  const telling = moreTelling(first, second);
  if (telling.outcome === 'cut_off' && isRight(first)) return found({ ...telling, outcome: 'unsure' });
  if (telling.outcome !== 'wrong' && !isRight(telling)) return found(telling);
  const settled = await settle([first, second], telling, sought, look);
  // Wrong at one place is no failure if a recogniser heard it right at another, unless both heard it taken back.
  const isRightElsewhere = settled.outcome === 'wrong' && [first, second].some(isRight);
  return isRightElsewhere ? { ...settled, outcome: 'unsure' } : settled;
}
