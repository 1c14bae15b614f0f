import { distance } from 'fastest-levenshtein';
import type { Condition } from '../core/expectations.ts';
import { canonicalName, suggest } from '../core/text.ts';
import { whyNoPattern } from './expect-schema.ts';
import { isBlank, type Path, type Report } from './yaml-file.ts';

const BETWEEN_SUFFIX = /_between$/i;
const FOREIGN_OPERATOR =
  /^\$?(eq|ne|gte?|lte?|min|max|in|not|contains|matches|regex|exists|length|equal|one_?of)$/;
const MAX_DEPTH = 10;

type Test = Omit<Condition, 'field'>;

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Each reads what was written under it, or says what is wrong with that. */
const OPERATORS: Record<string, (written: unknown) => Test | string> = {
  equals: (written) => (isBlank(written) ? { absent: true } : { equals: written }),
  between: (written) =>
    isTexts(written) && written.length === 2
      ? { between: [written[0]!, written[1]!] }
      : 'takes two values, such as [19, 21].',
  one_of: (written) =>
    isTexts(written) && written.length > 0 ? { one_of: written } : 'takes a list, such as [booked, moved].',
  pattern: (written) =>
    typeof written === 'string'
      ? (whyNoPattern(written) ?? { pattern: written })
      : 'takes text. Put it in quotes.',
  count: (written) => (/^\d+$/.test(String(written)) ? { count: Number(written) } : 'takes a whole number.'),
  absent(written) {
    const isFalse = /^(false|no)$/i.test(String(written));
    return isFalse || /^(true|yes)$/i.test(String(written)) ? { absent: !isFalse } : 'takes true or false.';
  },
};

/** `count` is left out, as "amount" and "country" are near it and are common fields. */
function isSlipFor(name: string, operators: readonly string[]): boolean {
  return operators.some((operator) => operator !== 'count' && distance(name, operator) <= 1);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The conditions that a scenario's `match` states. A map holds either operators, or fields of its own. */
export function conditionsIn(
  match: Record<string, unknown>,
  path: Path,
  report: Report,
  parent = '',
): Condition[] {
  return Object.entries(match).flatMap(([key, written]): Condition[] => {
    const [field, place] = [parent + key, [...path, key]];
    const apply = (operator: string, argument: unknown, on = field): Condition[] => {
      const test = OPERATORS[operator]!(argument);
      if (typeof test !== 'string') return [{ field: on, ...test }];
      report(place, `"${operator}" for ${on} ${test}`);
      return [];
    };
    if (BETWEEN_SUFFIX.test(key)) return apply('between', written, field.replace(BETWEEN_SUFFIX, ''));
    if (!isMap(written) || place.length > MAX_DEPTH) return apply('equals', written);
    const entries = Object.entries(written).map(
      ([name, argument]) => [canonicalName(name), argument] as const,
    );
    if (entries.length === 0) return apply('absent', true);
    if (entries.every(([name]) => Object.hasOwn(OPERATORS, name)))
      return entries.flatMap((entry) => apply(...entry));
    const names = Object.keys(OPERATORS);
    const stray = entries
      .map(([name]) => name)
      .find((name) => FOREIGN_OPERATOR.test(name) || isSlipFor(name, names));
    if (stray)
      report(
        [...place, stray],
        `"${stray}" is no test. ${suggest(stray, names)} For a field of that name, write "${field}.${stray}".`,
      );
    return conditionsIn(written, place, report, `${field}.`);
  });
}
