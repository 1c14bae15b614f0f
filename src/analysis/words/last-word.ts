import type { FactKindName } from '../../core/expectations.ts';
import type { Reading } from '../../core/heard.ts';
import { words } from '../../core/text.ts';
import type { Mention } from '../../words/facts/kind.ts';
import type { Transcript } from './passages.ts';

/** A mention, with the transcript that it is in. */
export interface Statement extends Mention, Transcript {}

export interface LastWord {
  outcome: Reading['outcome'];
  /** The statement that decides it. */
  statement?: Statement;
  /** The wrong one that was put right. */
  slip?: Statement;
}

const CORRECTS = /\b(i meant?|correction|make that|or rather|should (be|have been|have said))\b[^.?!]*$/i;
const CONFIRMS =
  /\b(booked|confirmed|reserved|scheduled|all set|see you|(moved|changed)( \w+){0,2} to)\b[^,;.?!]*$/i;
const SAME_FRAME_WORDS = 4;

function leadIn({ text, start }: Statement): string {
  return text.slice(0, start);
}

/** Whether it is one of several on offer, as in "seven or seven thirty". */
function isOption({ text, start, end }: Statement): boolean {
  return /\bor( at| on| for)? $/i.test(text.slice(0, start)) || /^,? or\b/i.test(text.slice(end));
}

/** Nothing follows it in a passage that was stopped short, so it may be only a part of a value. */
function isUnfinished({ passage, text, end, relation }: Statement): boolean {
  return passage.isCut && relation !== 'same' && words(text.slice(end)).length <= 1;
}

/** Whether a later value stands in place of an earlier one, and is not just another time or price. */
function replaces(later: Statement, earlier: Statement, kind: FactKindName): boolean {
  if (CORRECTS.test(leadIn(later))) return true;
  if (later.isAttempt !== undefined) return later.isAttempt && earlier.isAttempt === true;
  if (later.passage === earlier.passage || isOption(later)) return false;
  const frameOf = (statement: Statement): string[] => words(leadIn(statement)).slice(-SAME_FRAME_WORDS);
  const isSameFrame =
    frameOf(later).length === SAME_FRAME_WORDS && String(frameOf(later)) === String(frameOf(earlier));
  return isSameFrame || (kind !== 'money' && CONFIRMS.test(leadIn(later)));
}

function whenNeverRight(statements: readonly Statement[]): LastWord {
  const whole = statements.filter((statement) => !isUnfinished(statement));
  const choices: [LastWord['outcome'], Statement | undefined][] = [
    ['wrong', whole.findLast(({ isAttempt }) => isAttempt)],
    ['unsure', whole.findLast(({ relation }) => relation === 'vague')],
    ['cut_off', statements.findLast(isUnfinished)],
    ['wrong', whole.at(-1)],
  ];
  const [outcome = 'missing', statement] = choices.find(([, found]) => found) ?? [];
  return { outcome, statement };
}

/**
 * What a listener would be left believing. Other values of the same kind are harmless, unless one takes the
 * place of the right one. With `mustBeLast`, as for a saved value, any that comes in a later reply is a doubt.
 */
export function lastWordOn(
  statements: readonly Statement[],
  kind: FactKindName,
  mustBeLast: boolean,
): LastWord {
  const whole = statements.filter((statement) => !isUnfinished(statement));
  const rightAt = whole.findLastIndex(({ relation }) => relation === 'same');
  const right = whole[rightAt];
  if (!right) return whenNeverRight(statements);

  const [earlier, later] = [whole.slice(0, rightAt), whole.slice(rightAt + 1)].map((side) =>
    side.filter(({ relation }) => relation === 'other'),
  ) as [Statement[], Statement[]];
  const inItsPlace = later.findLast((statement) => replaces(statement, right, kind));
  if (inItsPlace) return { outcome: 'wrong', statement: inItsPlace };
  const rival = later.findLast(
    ({ passage, isAttempt }) => passage !== right.passage && isAttempt === undefined,
  );
  if (rival && (mustBeLast || isOption(right))) return { outcome: 'unsure', statement: rival };
  const slip = earlier.findLast((statement) => statement.isAttempt ?? CORRECTS.test(leadIn(right)));
  return { outcome: slip ? 'corrected' : 'said', statement: right, slip };
}
