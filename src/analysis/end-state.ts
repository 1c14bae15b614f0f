import type { Condition } from '../core/expectations.ts';
import { printable } from '../core/text.ts';
import { clockMinutes } from '../words/facts/time.ts';
import { compilePattern } from '../words/patterns.ts';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;
/** Sums of decimals are seldom exact. */
const SAME_NUMBER = 1e-9;
const TRUTH = new Map([
  ['yes', true],
  ['true', true],
  ['no', false],
  ['false', false],
]);

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** The value at a path such as "bookings.0.time". A key that itself holds dots is found too. */
export function fieldIn(state: unknown, path: string): unknown {
  const step = (value: unknown, key: string): unknown =>
    isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return (
    step(state, path) ??
    path
      .replace(/\[(\d+)\]/g, '.$1')
      .split('.')
      .reduce(step, state)
  );
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || value === '' || (isMap(value) && Object.keys(value).length === 0)
  );
}

/** A scenario's values are all text, so the state's own type says how to compare. */
function equals(value: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(value) &&
      value.length === wanted.length &&
      wanted.every((item, i) => equals(value[i], item))
    );
  }
  if (isMap(wanted))
    return isMap(value) && Object.entries(wanted).every(([key, item]) => equals(value[key], item));
  const text = String(wanted).trim().toLowerCase();
  if (typeof value === 'boolean') return TRUTH.get(text) === value;
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  const own = String(value).trim().toLowerCase();
  if (own === text) return true;
  // As text, "007" is no 7. But "42.50" is 42.5.
  const areNumbers =
    DECIMAL.test(text) && DECIMAL.test(own) && (typeof value === 'number' || `${own}${text}`.includes('.'));
  if (areNumbers) return Math.abs(Number(own) - Number(text)) < SAME_NUMBER;
  return isTimeOfDay(text) && clockMinutes(own) === clockMinutes(text);
}

function isTimeOfDay(text: string): boolean {
  return !/^\d{4}-/.test(text) && clockMinutes(text) !== undefined;
}

/** The range's ends say what is compared: numbers, times of day, or else text such as ISO dates. */
function isBetween(value: unknown, [low, high]: [string, string]): boolean {
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  const own = String(value).trim();
  if (isTimeOfDay(low) && isTimeOfDay(high)) {
    const minutes = clockMinutes(own) ?? Number.NaN;
    return minutes >= clockMinutes(low)! && minutes <= clockMinutes(high)!;
  }
  if (DECIMAL.test(low) && DECIMAL.test(high)) {
    return (
      DECIMAL.test(own) && Number(own) > Number(low) - SAME_NUMBER && Number(own) < Number(high) + SAME_NUMBER
    );
  }
  const [dated, from, to] = [own, low, high].map((text) => text.replace(/(?<=^\d{4}-\d\d-\d\d) /, 'T')) as [
    string,
    string,
    string,
  ];
  // A day that ends a range includes all of its hours.
  return dated >= from && dated.slice(0, to.length) <= to;
}

function shown(value: unknown): string {
  return value === undefined ? 'missing' : printable(JSON.stringify(value), 120);
}

/** What was expected of a value, if it falls short of that. */
function unmet(value: unknown, condition: Condition): string | undefined {
  const { equals: wanted, between, one_of, pattern, count, absent } = condition;
  const isScalar = value !== undefined && value !== null && !isMap(value);
  // A map may have a field of its own that is called `count`.
  const length = Array.isArray(value) ? value.length : isEmpty(value) ? 0 : fieldIn(value, 'count');
  if (wanted !== undefined && !equals(value, wanted)) return shown(wanted);
  if (between && !isBetween(value, between)) return `between ${between.join(' and ')}`;
  if (one_of && !one_of.some((choice) => equals(value, choice)))
    return `one of ${one_of.map(shown).join(', ')}`;
  if (pattern && !(isScalar && compilePattern(pattern).test(String(value))))
    return `a match for ${shown(pattern)}`;
  if (count !== undefined && length !== count) return `a list of ${count}`;
  if (absent !== undefined && isEmpty(value) !== absent) return absent ? 'absent' : 'present';
  return undefined;
}

/** A clause for each way in which an end state is not as expected. */
export function mismatches(state: unknown, conditions: readonly Condition[]): string[] {
  return conditions.flatMap((condition) => {
    const value = fieldIn(state, condition.field);
    const expected = unmet(value, condition);
    const actual =
      Array.isArray(value) && condition.count !== undefined ? `a list of ${value.length}` : shown(value);
    return expected === undefined
      ? []
      : `${printable(condition.field, 80)} is ${actual}, and should be ${expected}`;
  });
}
