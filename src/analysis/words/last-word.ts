import type { FactKindName } from '../../core/expectations.ts';
import type { Reading } from '../../core/heard.ts';
import { words } from '../../core/text.ts';
import { isCommitted, isCorrection, isDenied, isTentative, leadIn, type Statement } from './stance.ts';

export interface LastWord {
  outcome: Reading['outcome'];
  /** The statement that decides it. */
  statement?: Statement;
  /** The wrong one that was put right. */
  slip?: Statement;
}

const SAME_FRAME_WORDS = 3;

/** Nothing follows it in a passage that was stopped short, so it may be only a part of a value. */
function isUnfinished({ passage, text, end, relation }: Statement): boolean {
  return passage.isCut && relation !== 'same' && words(text.slice(end)).length <= 1;
}

function whenNeverRight(statements: readonly Statement[]): LastWord {
  const whole = statements.filter((statement) => !isUnfinished(statement));
  const others = whole.filter((statement) => statement.relation === 'other' && !isDenied(statement));
  const choices: [LastWord['outcome'], Statement | undefined][] = [
    ['wrong', others.findLast((statement) => statement.isAttempt || isCommitted(statement))],
    ['unsure', whole.findLast(({ relation }) => relation !== 'other')],
    ['cut_off', statements.findLast(isUnfinished)],
    // A part of the value says more than something else altogether, which may be a misheard word.
    ['wrong', others.findLast(({ isPart }) => isPart) ?? others.at(-1)],
  ];
  const [outcome = 'missing', statement] = choices.find(([, found]) => found) ?? [];
  return { outcome, statement };
}

/** What a later value does to the right one: it takes its place, casts doubt on it, or is just another time or price. */
function effectOf(
  later: Statement,
  right: Statement,
  kind: FactKindName,
  isSaved: boolean,
): 'wrong' | 'unsure' | undefined {
  if (later.isAttempt || isCorrection(later)) return 'wrong';
  const isLaterReply = later.passage !== right.passage;
  // Another code altogether is that of something else, unless the right one was only asked about.
  if (later.isAttempt === false)
    return isLaterReply && isTentative(right) && !later.isPart ? 'unsure' : undefined;
  const frame = words(leadIn(later));
  const isSameFrame = frame.length >= SAME_FRAME_WORDS && String(frame) === String(words(leadIn(right)));
  const restates = isLaterReply && isSameFrame && !isTentative(later);
  // A balance or a total can rightly change.
  if (restates && kind !== 'money') return 'wrong';
  if (isCommitted(later) && !isCommitted(right)) return isSaved || isTentative(right) ? 'wrong' : 'unsure';
  const isInDoubt = restates || isCommitted(later) || isSaved || isTentative(right);
  return isLaterReply && isInDoubt ? 'unsure' : undefined;
}

/** What a listener would be left believing. A saved value is held more strictly to being the last one said. */
export function lastWordOn(statements: readonly Statement[], kind: FactKindName, isSaved: boolean): LastWord {
  const meant = statements.filter((statement) => !isUnfinished(statement) && !isDenied(statement));
  const rightAt = meant.findLastIndex(({ relation }) => relation === 'same');
  const right = meant[rightAt];
  if (!right) return whenNeverRight(statements);

  const isOther = ({ relation }: Statement): boolean => relation === 'other';
  const [earlier, later] = [
    meant.slice(0, rightAt).filter(isOther),
    meant.slice(rightAt + 1).filter(isOther),
  ];
  for (const outcome of ['wrong', 'unsure'] as const) {
    const statement = later.findLast((other) => effectOf(other, right, kind, isSaved) === outcome);
    if (statement) return { outcome, statement };
  }
  const slip = earlier.findLast((statement) => statement.isAttempt ?? isCorrection(right));
  // As in "I have booked you for 8:30, and we open at five".
  const rival = earlier.findLast(
    (other) => other.passage === right.passage && other.isAttempt === undefined && isCommitted(other),
  );
  if (rival && !slip && !isCommitted(right)) return { outcome: 'unsure', statement: rival };
  return { outcome: slip ? 'corrected' : 'said', statement: right, slip };
}
