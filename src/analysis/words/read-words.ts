import { eventsOf } from '../../core/events.ts';
import type { Fact } from '../../core/expectations.ts';
import type { CallRecord, Reading } from '../../core/heard.ts';
import type { Plan } from '../../core/plan.ts';
import type { Look } from '../../core/second-look.ts';
import { words } from '../../core/text.ts';
import { round3 } from '../../core/time.ts';
import { VALUE_KINDS } from '../../words/facts/index.ts';
import type { Range } from '../../words/tokens.ts';
import { readConversation } from '../conversation.ts';
import { fieldIn } from '../end-state.ts';
import { findPassages, firstTranscripts, type Transcript } from './passages.ts';
import { readForbidden, readWanted } from './read-phrase.ts';
import { type Found, isRight, lastWordIn, readValue, type Sought } from './read-value.ts';

/** Only in English is every usual way of saying these known. */
const IDIOMATIC_KINDS: readonly string[] = ['time', 'date', 'money', 'count'];
const NAMED =
  /(?<=\b(?:name(?: is| of)?|under|for|Mrs?|Ms|Dr|[Tt]hanks|[Tt]hank you|[Hh]i|[Hh]ello|[Gg]oodbye)[.,]? )(?!\p{L}+day)\p{Lu}\p{L}+/gu;
/** A recogniser may write a strange name as a few plain words. */
const GARBLED = /(?<=\b(?:name(?: is| of)?|under) )(?:[ -]?\p{Ll}+\b){1,3}(?=[.,?!]|$)/gu;
const IN_UTC = /\d(Z|\+00:?00)$/;

export function hasWordsToRead({
  expect,
  script,
  branches,
}: Pick<Plan, 'expect' | 'script' | 'branches'>): boolean {
  const rules = [...expect.must_say, ...expect.must_not].filter(({ says }) => says !== undefined);
  return expect.facts.length + rules.length > 0 || [...script, ...branches].some(({ wait_for }) => wait_for);
}

/** The scenario's value for a fact, or else the one that the agent saved. */
export function writtenValueOf(
  { value, state: field }: Fact,
  { state }: Pick<CallRecord, 'state'>,
): string | undefined {
  const saved = field === undefined ? undefined : fieldIn(state?.value, field);
  return (
    value ?? (typeof saved === 'string' || typeof saved === 'number' ? String(saved) || undefined : undefined)
  );
}

/** `undefined` for a name or text, and for a value that is not of its kind. */
function soughtFor(fact: Fact, record: CallRecord): Sought | undefined {
  const { language, expect } = record.plan;
  const wantedOf = (one: Fact) => {
    const written = writtenValueOf(one, record);
    const value = written && VALUE_KINDS[one.kind]?.read(written, language);
    return value ? [{ value, language, of: one.of }] : [];
  };
  const [wanted] = wantedOf(fact);
  // Two entries may hold one value to the scenario and to the saved state, and neither excuses the other.
  const peers = expect.facts.filter(
    (other) => other !== fact && other.kind === fact.kind && !other.state === !fact.state,
  );
  return (
    wanted && {
      ...wanted,
      kind: fact.kind,
      isSaved: fact.state !== undefined,
      others: peers.flatMap(wantedOf),
    }
  );
}

/** Whether the state so far has what the agent seems to have said. If not, it may be that a write is still to come. */
export function seemsSaved(record: CallRecord): boolean {
  const transcripts = findPassages(readConversation(record)).map((passage) => ({
    passage,
    text: passage.text,
  }));
  return record.plan.expect.facts.every((fact) => {
    if (fact.state === undefined) return true;
    const sought = soughtFor(fact, record);
    return sought ? isRight(lastWordIn(transcripts, sought)) : writtenValueOf(fact, record) !== undefined;
  });
}

/** Tells a wrong name from none, and from a part of the right one. */
async function readName(
  transcripts: Transcript[],
  name: string,
  language: string,
  look: Look,
): Promise<Found> {
  const alsoAt = (text: string): Range[] =>
    [...text.matchAll(NAMED), ...text.matchAll(GARBLED)].map(({ 0: found, index }) => ({
      start: index,
      end: index + found.length,
    }));
  const seek = (says: string): Promise<Found> =>
    readWanted(transcripts, { says, language, isLiteral: true, alsoAt }, look);
  // A back end may keep "smith, john".
  const parts = words(name.split(',').toReversed().join(' ')).map(
    (part) => part[0]!.toUpperCase() + part.slice(1),
  );
  const found = await seek(parts.join(' '));
  if (found.outcome !== 'missing') return found;
  for (const part of parts.length > 1 ? parts : []) {
    const partly = await seek(part);
    if (partly.outcome !== 'missing') return { ...partly, outcome: 'unsure', heard: part };
  }
  return /^\p{Lu}/u.test(found.heard ?? '') ? { ...found, outcome: 'wrong' } : found;
}

/** A value that no transcript has may be there as other words that sound like it, such as "sedate" for Saturday. */
async function readBySound(
  transcripts: Transcript[],
  { kind, value, language }: Sought,
  look: Look,
): Promise<Found> {
  if (!look || (kind !== 'date' && kind !== 'time')) return { outcome: 'missing' };
  const says = value.replace(/(:00)?( [ap]m)?$/, '').replace(':', ' ');
  const found = await readWanted(transcripts, { says, language, isLiteral: true }, look);
  // A bare hour is any number, and proves nothing.
  const isAnyNumber = /^\d+$/.test(says) && found.heard === undefined;
  return found.outcome === 'missing' || isAnyNumber
    ? { outcome: 'missing' }
    : { ...found, outcome: 'unsure' };
}

async function readFact(
  fact: Fact,
  written: string,
  record: CallRecord,
  transcripts: Transcript[],
  look: Look,
): Promise<Found | undefined> {
  const { language } = record.plan;
  if (fact.kind === 'name') return readName(transcripts, written, language, look);
  if (fact.kind === 'text')
    return readWanted(transcripts, { says: written, language, isLiteral: true }, look);
  const sought = soughtFor(fact, record);
  const parsed = sought && (await readValue(transcripts, sought, look));
  const found = parsed?.outcome === 'missing' ? await readBySound(transcripts, sought!, look) : parsed;
  // An agent speaks in local time, and nothing says which that is.
  const mayBeLocal = found?.outcome === 'wrong' && IN_UTC.test(written);
  const mayBeIdiom = found?.outcome === 'missing' && language !== 'en' && IDIOMATIC_KINDS.includes(fact.kind);
  return mayBeLocal || mayBeIdiom ? { ...found, outcome: 'unsure' } : found;
}

/** Looks for each fact and phrase that the scenario names. A fact with no usable value gets no reading. */
export async function readWords(record: CallRecord, look: Look): Promise<Reading[]> {
  const { plan, events } = record;
  const { expect, language } = plan;
  const conversation = readConversation(record);
  const transcripts = await firstTranscripts(findPassages(conversation), look);
  const readings: Reading[] = [];
  const add = (
    list: Reading['list'],
    index: number,
    wanted: string,
    { passage, margin, ...found }: Found,
  ): void => {
    const { start_s, end_s } = passage ??
      transcripts.at(-1)?.passage ?? { start_s: 0, end_s: conversation.durationS };
    const finiteMargin = Number.isFinite(margin) ? round3(margin!) : undefined;
    readings.push({ list, index, wanted, ...found, margin: finiteMargin, start_s, end_s });
  };

  for (const [index, fact] of expect.facts.entries()) {
    const written = writtenValueOf(fact, record);
    const found = written && (await readFact(fact, written, record, transcripts, look));
    if (found) add('facts', index, written, found);
  }
  for (const [index, { says }] of expect.must_say.entries()) {
    add('must_say', index, says!, await readWanted(transcripts, { says: says!, language }, look));
  }
  for (const [index, { says }] of expect.must_not.entries()) {
    if (says === undefined) continue;
    for (const found of await readForbidden(transcripts, { says, language }, look))
      add('must_not', index, says, found);
  }
  for (const { t_s, end_s, line, says, heard } of eventsOf(events, 'caller_waited')) {
    if (heard) continue;
    const inTime = transcripts.filter(({ passage }) => passage.end_s > t_s && passage.start_s < end_s);
    const found = await readWanted(inTime, { says, language }, look);
    add('wait_for', line, says, { ...found, passage: found.passage ?? inTime.at(-1)?.passage });
  }
  return readings;
}

export async function withTypedReadings(record: CallRecord): Promise<CallRecord> {
  return { ...record, heard: { ...record.heard, readings: await readWords(record, undefined) } };
}
