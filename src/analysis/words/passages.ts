import type { Stretch } from '../../core/heard.ts';
import type { Look, Question, SecondLook } from '../../core/second-look.ts';
import type { Span } from '../../core/spans.ts';
import type { Range } from '../../words/tokens.ts';
import { type Conversation, textOf } from '../conversation.ts';
import { soundsCut } from '../cut-evidence.ts';

/** A code that is read slowly, or a sentence that a cough held up, is still one passage. */
const LONGEST_PAUSE_S = 2;
const LONGEST_PASSAGE_S = 25;
const CONTEXT_AFTER = /^\S*(\s+\S+){0,2}/;

/** Agent speech that belongs together, and is short enough for a second look. */
export interface Passage extends Span {
  /** Empty if the first recogniser has no words for just this span. */
  text: string;
  /** Whether the caller, or the end of the call, stopped it short. */
  isCut: boolean;
}

type Speech = Pick<Conversation, 'stretches' | 'sounds' | 'caller' | 'prompts' | 'durationS'>;

/** Splits at the longest pause in the later part of each piece, which is likely to lie between sentences. */
function splitLong(span: Span, sounds: readonly Span[]): Span[] {
  const limitS = span.start_s + LONGEST_PASSAGE_S;
  if (span.end_s <= limitS) return [span];
  const pauses = sounds
    .slice(1)
    .map((sound, i) => ({ start_s: sounds[i]!.end_s, end_s: sound.start_s }))
    .filter(({ start_s }) => start_s > span.start_s + LONGEST_PASSAGE_S / 2 && start_s < limitS)
    .sort((a, b) => b.end_s - b.start_s - (a.end_s - a.start_s));
  const { start_s: endS, end_s: nextS } = pauses[0] ?? { start_s: limitS, end_s: limitS };
  return [
    { start_s: span.start_s, end_s: endS },
    ...splitLong({ start_s: nextS, end_s: span.end_s }, sounds),
  ];
}

function wasStopped(last: Stretch, { caller, durationS }: Speech): boolean {
  const isOverlapped = caller.some(({ start_s, end_s }) => start_s < last.end_s && end_s > last.end_s - 1);
  return soundsCut(last)
    ? isOverlapped || last.end_s > durationS - 0.1
    : isOverlapped && last.ending !== 'faded';
}

export function findPassages(speech: Speech): Passage[] {
  const groups: Stretch[][] = [];
  for (const stretch of speech.stretches) {
    const group = groups.at(-1);
    const goesOn =
      group !== undefined &&
      stretch.start_s - group.at(-1)!.end_s < LONGEST_PAUSE_S &&
      stretch.end_s - group[0]!.start_s <= LONGEST_PASSAGE_S &&
      !speech.prompts.some(({ start_s }) => start_s > group.at(-1)!.start_s && start_s < stretch.start_s);
    if (goesOn) group.push(stretch);
    else groups.push([stretch]);
  }
  return groups.flatMap((group) => {
    const spans = splitLong({ start_s: group[0]!.start_s, end_s: group.at(-1)!.end_s }, speech.sounds);
    const isWhole =
      spans.length === 1 && group.every(({ text, start_s, end_s }) => text || end_s - start_s < 0.3);
    return spans.map((span) => ({
      ...span,
      text: isWhole ? textOf(group).trim() : '',
      isCut: span === spans.at(-1) && wasStopped(group.at(-1)!, speech),
    }));
  });
}

/** One recogniser's words for a passage. */
export interface Transcript {
  passage: Passage;
  text: string;
}

export async function secondTranscripts(
  passages: readonly Passage[],
  look: SecondLook,
): Promise<Transcript[]> {
  const transcripts: Transcript[] = [];
  for (const passage of passages) transcripts.push({ passage, text: await look.transcribe(passage) });
  return transcripts;
}

/** Speech with no words is no proof that nothing was said, so the second listener fills in. */
export async function firstTranscripts(passages: readonly Passage[], look: Look): Promise<Transcript[]> {
  const transcripts: Transcript[] = [];
  for (const passage of passages)
    transcripts.push({ passage, text: passage.text || ((await look?.transcribe(passage)) ?? '') });
  return transcripts;
}

/** The words around a place in a transcript, for asking what stands there. */
export function contextOf(text: string, { start, end }: Range): Pick<Question, 'before' | 'after' | 'isEnd'> {
  const rest = text.slice(end);
  const after = CONTEXT_AFTER.exec(rest)![0];
  return { before: text.slice(0, start), after: after || '.', isEnd: after === rest };
}
