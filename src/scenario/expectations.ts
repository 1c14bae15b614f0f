import {
  type Expectations,
  FACT_KINDS,
  type Fact,
  type FactKindName,
  PLAIN_PATH,
} from '../core/expectations.ts';
import { printable } from '../core/text.ts';
import { VALUE_KINDS } from '../words/facts/index.ts';
import { conditionsIn } from './conditions.ts';
import type { ExpectFile } from './expect-schema.ts';
import type { Report } from './yaml-file.ts';

/** Such as "DX7Q2" or "7 Q 2": no word in it has two letters, unless it also has a digit or is all capitals. */
const LOOKS_LIKE_CODE = /^(?=.*\d)(?!.*\b\p{L}*\p{Ll}{2}\p{L}*\b)[\p{L}\d -]+$|^\p{Lu}{2,8}$/u;
const DAY = '\\d\\d?(st|nd|rd|th)?';
const MONTH = '(january|february|march|april|may|june|july|august|september|october|november|december)';
/** Where a bare value shows its kind. */
const PLAIN_SIGNS: [FactKindName, RegExp][] = [
  ['time', /^\d\d?(:\d\d( ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)$/i],
  ['money', /^[$€£₹] ?\d[\d.,]*$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['date', new RegExp(`^(${DAY} (of )?${MONTH}|${MONTH} ${DAY})$`, 'i')],
  ['code', LOOKS_LIKE_CODE],
];

function factOf(written: ExpectFile['entities_spoken'][number]): Fact {
  if (typeof written === 'string') {
    return { kind: PLAIN_SIGNS.find(([, sign]) => sign.test(written))?.[0] ?? 'text', value: written };
  }
  const kind = written.kind ?? FACT_KINDS.find((name) => written[name] !== undefined)!;
  const value = written[kind] ?? written.value!;
  return { kind, ...(typeof value === 'string' ? { value } : value), of: written.of, label: written.label };
}

function whyUncheckable(
  { kind, value, state }: Fact,
  language: string,
  hasState: boolean,
): string | undefined {
  if (state !== undefined)
    return hasState ? undefined : 'This fact takes its value from the end state. Add expect.state.';
  const valueKind = VALUE_KINDS[kind];
  if (valueKind ? valueKind.read(value!, language) : /[\p{L}\p{N}]/u.test(value!)) return undefined;
  return `"${printable(value!, 60)}" cannot be read as a ${kind}. Write it as ${valueKind?.example ?? 'it is spoken'}.`;
}

export function resolveExpectations(file: ExpectFile, language: string, report: Report): Expectations {
  const facts = file.entities_spoken.map(factOf);
  for (const [index, fact] of facts.entries()) {
    const problem = whyUncheckable(fact, language, file.state !== undefined);
    if (problem) report(['expect', 'entities_spoken', index], problem);
  }
  const words = {
    facts,
    // They depend on the project too, so planning adds them.
    criteria: [],
    must_say: file.must_say.map((rule) => (typeof rule === 'string' ? { says: rule } : rule)),
    must_not: file.must_not.map((rule) => (typeof rule === 'string' ? { why: rule } : rule)),
  };
  if (!file.state) return words;

  const { webhook, match, timeout_s, headers_env } = file.state;
  if (Object.keys(match).length === 0 && !facts.some(({ state }) => state)) {
    report(['expect', 'state'], 'Nothing is asked of the end state. Add "match", or tie a fact to a field.');
  }
  const isPlainPath =
    webhook !== undefined && PLAIN_PATH.test(webhook) && Object.keys(headers_env).length === 0;
  const conditions = conditionsIn(match, ['expect', 'state', 'match'], report);
  return {
    ...words,
    state: { webhook_path: isPlainPath ? webhook : undefined, match: conditions, timeout_s },
  };
}
