const MAX_PHRASES = 200;
/** A full stop, a last question mark and a price's "$" are punctuation, though a pattern would read them otherwise. */
const PATTERN_SYNTAX = /[\\|[\]()*^{}]|\?(?=\S)|\$(?!\d)|\S\+/;

export function isPattern(says: string): boolean {
  return PATTERN_SYNTAX.test(says);
}

/** Letter case never counts, so Python's inline flag for that is dropped. Throws if the pattern is not valid. */
export function compilePattern(says: string): RegExp {
  // Before an amount, a "$" can only be a price's.
  return new RegExp(says.replace(/^\(\?i\)/, '').replace(/(?<!\\)\$(?=\d|\\d|\[)/g, '\\$$'), 'gi');
}

function expand(pattern: string): string[] {
  const group = /\(([^()]*)\)(\??)/.exec(pattern);
  if (!group) return pattern.split('|');
  const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
  const choices = [...group[1]!.split('|'), ...(group[2] ? [''] : [])];
  const phrases = new Set<string>();
  for (const choice of choices) {
    for (const phrase of expand(before + choice + after)) phrases.add(phrase);
    if (phrases.size > MAX_PHRASES) break;
  }
  return [...phrases];
}

/** The plain phrases that a pattern lists, such as the names in "\b(Okafor|Lindqvist)\b". Those can be found by sound. */
export function phrasesOf(says: string): string[] {
  if (!isPattern(says)) return [says];
  const bare = says
    .replace(/^\(\?i\)|\\b/g, '')
    .replaceAll('(?:', '(')
    .replace(/\\s[+*]?/g, ' ')
    .replace(/(\p{L}|')\?/gu, '($1)?');
  return expand(bare).filter((phrase) => /^[\p{L}\p{M}\p{N}' -]+$/u.test(phrase) && phrase.trim() !== '');
}
