import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
} from 'yaml';
import type { Problem } from '../core/errors.ts';
import { canonicalName, printable } from '../core/text.ts';
import { readTextFile } from './text-file.ts';

export type Path = readonly PropertyKey[];

export type Report = (path: Path, message: string) => void;

export interface YamlDocument {
  file: string;
  /** Every scalar is text, keys are in their canonical spelling, and blank values are left out. */
  data: unknown;
  /** A problem at the place of `path`, or of the nearest part of it that is in the file. */
  problem(path: Path, message: string): Problem;
}

/** Maps whose keys are the user's own names. */
const FREE_KEYS = new Set([
  'targets',
  'headers_env',
  'parameters',
  'attributes',
  'knows',
  'options',
  'updates',
  'min_effect',
]);
const MAX_DEPTH = 20;
const MAX_PROBLEMS_IN_SYNTAX = 5;

const SYNTAX_REMEDIES: Record<string, string> = {
  DUPLICATE_KEY: 'Remove one of them.',
  BLOCK_AS_IMPLICIT_KEY: 'Put text that holds ": " in quotes, and check the indentation.',
  RESOURCE_EXHAUSTION: 'The file is nested too deeply.',
};

/** The parser trips over these some lines away, and in words that do not name them. */
const SYNTAX_CAUSES = [
  {
    pattern: /^ *\t\s*\S/m,
    message: 'This line is indented with a tab, which YAML does not allow. Indent with spaces.',
  },
  { pattern: /^```/m, message: 'This line is a Markdown fence, not YAML. Remove it and the closing one.' },
];

class PlacedError extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

export function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && /^(|~|null)$/i.test(value));
}

function tidy(value: unknown, path: Path): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (path.length > MAX_DEPTH) throw new Error(`It is nested more than ${MAX_DEPTH} deep`);
  // An end state is the user's own data at every depth, and a blank there is an expectation too.
  if (path.at(-1) === 'match' && path.at(-2) === 'state') return JSON.parse(JSON.stringify(value));
  if (Array.isArray(value))
    return value.filter((item) => !isBlank(item)).map((item, i) => tidy(item, [...path, i]));
  const isEvent = path.at(-2) === 'events';
  const entries = new Map<string, unknown>();
  for (const [written, item] of Object.entries(value)) {
    const key = FREE_KEYS.has(String(path.at(-1))) ? written : canonicalName(written);
    if (entries.has(key))
      throw new PlacedError([...path, key], `"${key}" is given twice, in two spellings. Remove one.`);
    // In "{say: Sorry, wait}" the comma makes "wait" a key, which must not be dropped as a blank one.
    if (item === null && !isEvent)
      throw new PlacedError(
        [...path, key],
        `"${written}" has no value. Put text that holds a comma in quotes.`,
      );
    // "- noise:" is an event with all its defaults.
    if (!isBlank(item)) entries.set(key, tidy(item, [...path, key]));
    else if (isEvent) entries.set(key, {});
  }
  return Object.fromEntries(entries);
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: Node | undefined;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) =>
        [String(key), canonicalName(String(key))].includes(String(step)),
      );
      [marker, node] = [pair?.key as Node | undefined, pair?.value];
    } else if (isSeq(node)) {
      node = node.items.filter((item) => !(isScalar(item) && isBlank(item.value)))[Number(step)];
      marker = node as Node | undefined;
    }
    if (!marker?.range) break;
    offset = marker.range[0];
  }
  return offset;
}

function tidied(
  file: string,
  read: () => unknown,
  problem: YamlDocument['problem'],
  problems: Problem[],
): YamlDocument[] {
  try {
    const data = tidy(read(), []);
    return isBlank(data) ? [] : [{ file, data, problem }];
  } catch (error) {
    const unusable = `This YAML cannot be used: ${(error as Error).message}. Write it out plainly.`;
    problems.push(error instanceof PlacedError ? problem(error.path, error.message) : problem([], unusable));
    return [];
  }
}

/** The documents of a YAML file. What cannot be read is added to `problems`. */
export function readYamlFile(file: string, problems: Problem[]): YamlDocument[] {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const text = (readTextFile(file, problems) ?? '').replaceAll('\u00a0', ' ');
  const lineCounter = new LineCounter();
  const problemAt = (offset: number, message: string): Problem => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col, message: printable(message, 600) };
  };
  const parsed = parseAllDocuments(text, {
    schema: 'failsafe',
    merge: true,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
  const hasErrors = parsed.some(({ errors }) => errors.length > 0);
  const cause = hasErrors && SYNTAX_CAUSES.find(({ pattern }) => pattern.test(text));
  if (cause) {
    problems.push(problemAt(text.search(cause.pattern), cause.message));
    return [];
  }
  return parsed.flatMap((document): YamlDocument[] => {
    for (const { pos, message, code } of document.errors.slice(0, MAX_PROBLEMS_IN_SYNTAX)) {
      const remedy = SYNTAX_REMEDIES[code] ?? 'Check the quotes, brackets and indentation here.';
      problems.push(problemAt(pos[0], `This is not valid YAML: ${message}. ${remedy}`));
    }
    if (document.errors.length > 0) return [];
    const problem = (path: Path, message: string): Problem => problemAt(offsetOf(document, path), message);
    return tidied(file, () => document.toJS(), problem, problems);
  });
}

/** Data from a program, read as the same file would be. It has no lines to point at. */
export function documentOf(data: object, name: string, problems: Problem[]): YamlDocument[] {
  const problem = (_: Path, message: string): Problem => ({ file: name, line: 0, column: 0, message });
  const asText = (_: string, value: unknown) =>
    typeof value === 'object' && value !== null ? value : String(value);
  return tidied(name, () => JSON.parse(JSON.stringify(data), asText), problem, problems);
}
