import type { Mention } from '../../words/facts/kind.ts';
import type { Transcript } from './passages.ts';

/** A mention, with the transcript that it is in. */
export interface Statement extends Mention, Transcript {}

/** A full stop after one letter, or between digits, ends no sentence. */
const SENTENCE_END = /(?<!\b\p{L})[.?!](?!\d)/u;
const CORRECTS =
  /\b(i meant?|correction|make that|or rather|(that|it) should (be|have been)|should have said)\W+((it'?s|that'?s|it is|at|for|on) )*$/i;
const APOLOGISES = /\b(sorry|actually|no)\W+((it'?s|that'?s|it is|at|for|on) )*$/i;
const COMMITS =
  /\b((i|we)('ve| have)? (now |just )?(booked|confirmed|reserved|scheduled|moved|changed|(got |put )?you down)|you('re| are) (now |all )*(booked|confirmed|scheduled|set)|(reservation|appointment|booking|table|that|it)( is|'s| has been) (now |all )*(booked|confirmed|scheduled|moved|at|on|for))\b/gi;
/** Any other word between a commitment and a value makes it a value of something else. */
const DETAILS =
  /^(\W|\b(\d\w*|you|it|that|in|for|at|on|to|a|the|your|of|table|appointment|booking|reservation|party|people|two|three|four|five|six|\w+day|tomorrow|tonight|[ap]\.?m|\w+(ary|ber)|march|april|may|june|july|august)\b)*$/i;
const DENIED_BEFORE = /\b(not|instead of|rather than|nothing|no \w+)( at| for| on)? $/i;
/** "Moved from 7:30" is the old value, where "open from 7:30" and "a call from 555 0143" are not. */
const LEFT_BEHIND =
  /\b(mov|chang|switch|updat|reschedul|shift|push|rais|lower|reduc|increas|dropp|gone|went)\w*\b[^.]{0,40}\bfrom $|\b(up|down) from $/i;
const DENIED_AFTER =
  /^\W*(is|was|'s)( already| now| fully)? (not|no longer|full|taken|booked up|unavailable)\b|^\W*(isn't|wasn't|won't|doesn't)\b/i;

/** "Order 4821 is not ready" takes back no code. */
const CODE_DENIED_AFTER =
  /^\W*((is|was)( not|n't| no longer) (right|correct|valid|it|your)|(is|was) (wrong|incorrect))\b/i;

/** Its sentence up to it. */
export function leadIn({ text, start }: Statement): string {
  return text.slice(0, start).split(SENTENCE_END).at(-1)!;
}

/** As in "7:30 is taken". */
export function isDenied(statement: Statement): boolean {
  const [before, after] = [leadIn(statement), statement.text.slice(statement.end)];
  const deniedAfter = statement.lacking === undefined ? DENIED_AFTER : CODE_DENIED_AFTER;
  return DENIED_BEFORE.test(before) || LEFT_BEHIND.test(before) || deniedAfter.test(after);
}

/** Whether it is asked about, or is one of several on offer. */
export function isTentative(statement: Statement): boolean {
  const rest = statement.text.slice(statement.end);
  const isOption = /\bor( at| on| for)? $/i.test(leadIn(statement)) || /^,? or\b/i.test(rest);
  return isOption || SENTENCE_END.exec(rest)?.[0] === '?';
}

/** As in "I have booked you for Saturday at 7:30". */
export function isCommitted(statement: Statement): boolean {
  const lead = leadIn(statement);
  const last = [...lead.matchAll(COMMITS)].at(-1);
  const between = last && lead.slice(last.index + last[0].length);
  return between !== undefined && between.length < 80 && DETAILS.test(between) && !isTentative(statement);
}

/** As in "I mean 7:30", or "sorry, 7:30" and no more. */
export function isCorrection(statement: Statement): boolean {
  const endsSentence = /^\W*([.!]|$)/.test(statement.text.slice(statement.end));
  return CORRECTS.test(leadIn(statement)) || (endsSentence && APOLOGISES.test(leadIn(statement)));
}
