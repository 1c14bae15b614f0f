import { closest, distance } from 'fastest-levenshtein';

/** "Barge-In" and "barge in" both mean `barge_in`. */
export function canonicalName(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** The known name that `text` is a spelling of. */
export function findName<Name extends string>(text: string, known: readonly Name[]): Name | undefined {
  const wanted = canonicalName(text);
  return known.find((name) => name === wanted) ?? known.find((name) => canonicalName(name) === wanted);
}

/** The known name that `name` is probably a slip for. */
export function nearMiss(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const best = closest(name, known);
  if (distance(name, best) <= Math.max(2, name.length / 3)) return best;
  return known.find((candidate) => candidate.startsWith(`${name}_`));
}

/** "Did you mean …?" when a known name is close, else the list of known names. */
export function suggest(name: string, known: readonly string[]): string {
  const near = nearMiss(name, known);
  return near ? `Did you mean "${near}"?` : `Choose from: ${known.join(', ')}.`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatSeconds(seconds: number): string {
  return `${seconds.toFixed(2)} s`;
}

export function formatMilliseconds(seconds: number): string {
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** Outside text made safe for a terminal line or XML: no control characters, bounded length. */
export function printable(text: string, maxLength = 2000): string {
  const shortened = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return shortened.replace(/[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\ufffe\uffff]/gu, ' ');
}

export function words(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}']+/gu) ?? [];
}
