import type { z } from 'zod';
import type { Problem } from '../core/errors.ts';
import { printable, suggest } from '../core/text.ts';
import type { Path, YamlDocument } from './yaml-file.ts';

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a plain number, such as 1.5',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, with "- " before each item',
  object: 'a map of keys and values',
  tuple: 'a list of two, such as [1, 2.5]',
  record: 'a map of keys and values',
};

function shown(input: unknown): string {
  if (typeof input === 'object')
    return Array.isArray(input) ? 'a list' : 'a map (put text that holds ": " in quotes)';
  return typeof input === 'string' ? `"${printable(input, 40)}"` : String(input);
}

function bound(
  { origin, input }: { origin: string; input?: unknown },
  relation: string,
  limit: unknown,
): string {
  if (origin === 'array') return `must have ${relation} ${limit} item${limit === 1 ? '' : 's'}.`;
  if (origin === 'string') return `must have ${relation} ${limit} character${limit === 1 ? '' : 's'}.`;
  return `must be ${relation} ${limit}, not ${input}.`;
}

/** Each message continues a sentence that starts with the field's name. */
const wording: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type': {
      const kind = KINDS[issue.expected] ?? issue.expected;
      return issue.input === undefined
        ? `is missing. It takes ${kind}.`
        : `must be ${kind}, not ${shown(issue.input)}.`;
    }
    case 'too_small':
      return bound(issue, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'too_big':
      return bound(issue, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    case 'invalid_value':
      return `cannot be ${shown(issue.input)}. ${suggest(String(issue.input), issue.values.map(String))}`;
    // The schema's keys are at hand only here. They travel in the message to where each key is reported.
    case 'unrecognized_keys':
      return Object.keys((issue.inst as z.ZodObject).shape).join(' ');
    default:
      return undefined;
  }
};

function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step + 1}]` : `.${String(step)}`));
  return steps.join('').slice(1) || 'The file';
}

/** Of a union's branches, the one that the value's own kind points to. */
function closestBranch(branches: Issue[][]): Issue[] {
  const wrongKind = (issue: Issue): boolean => {
    if (issue.path.length > 0) return false;
    if (issue.code === 'invalid_union') return issue.errors.every((issues) => issues.some(wrongKind));
    return (
      issue.code === 'invalid_type' || (issue.code === 'invalid_value' && typeof issue.input === 'object')
    );
  };
  return branches.find((issues) => !issues.some(wrongKind)) ?? branches[0] ?? [];
}

function describe(issue: Issue, parent: Path, document: YamlDocument): Problem[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    return closestBranch(issue.errors).flatMap((inner) => describe(inner, path, document));
  }
  if (issue.code !== 'unrecognized_keys') return [document.problem(path, `${nameOf(path)} ${issue.message}`)];
  return issue.keys.map((key) => {
    const where = path.length > 0 ? ` in ${nameOf(path)}` : '';
    const quoting = path.at(-2) === 'script' ? ' Put a line that holds ": " in quotes.' : '';
    const unknown = `Unknown key "${key}"${where}. ${suggest(key, issue.message.split(' '))}${quoting}`;
    return document.problem([...path, key], unknown);
  });
}

/** The document's data as `schema` reads it, or `undefined` after adding all its problems. */
export function validate<T>(
  schema: z.ZodType<T>,
  document: YamlDocument,
  problems: Problem[],
): T | undefined {
  const result = schema.safeParse(document.data, { error: wording, reportInput: true });
  if (result.success) return result.data;
  problems.push(...result.error.issues.flatMap((issue) => describe(issue, [], document)));
  return undefined;
}
