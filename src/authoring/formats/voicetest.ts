import type { Fields } from '../fields.ts';
import { literally, TestBuilder } from '../test-builder.ts';

const GOAL_SECTION = /^#+\s*goals?\s*\n(.*?)(?=^#|(?!.))/ims;
const ROLE = /^(assistant|agent|user):\s*/i;
const LOOKS_LIKE_REGEX = /\\[dwsb]|\.[*+]|\{\d|\(.*\|.*\)|^\^|\$$/;

/** Its patterns are globs unless a setting that is not in the file says otherwise. */
function patternOf(written: string): string {
  if (LOOKS_LIKE_REGEX.test(written)) return written;
  const glob = written.replace(/^\*+|\*+$/g, '');
  if (!/[*?[]/.test(glob)) return literally(glob);
  return glob
    .replace(/[\\^$.+(){}|]/g, '\\$&')
    .replaceAll('[!', '[^')
    .replaceAll('*', '.*')
    .replaceAll('?', '.{1}');
}

function addRules(test: TestBuilder, fields: Fields, fill: (text: string) => string): void {
  const rules = (key: string): string[] =>
    fields.texts(key).flatMap((rule) => {
      if (ROLE.exec(rule)?.[1]?.toLowerCase() !== 'user') return fill(rule.replace(ROLE, ''));
      test.leaveOut(`the rule "${rule}", which is about the caller`);
      return [];
    });
  for (const rule of rules('includes')) test.require(literally(rule));
  for (const rule of rules('patterns')) test.require(patternOf(rule));
  for (const rule of rules('excludes')) test.forbid(literally(rule));
  test.leaveOut("that voicetest's rules search the caller's lines too: these search only the agent's");
}

/** Its Retell export joins them into one list with bullets. */
function metricsOf(fields: Fields): string[] {
  return fields
    .texts('metrics')
    .flatMap((metric) => metric.split(/(?:^|\n)\s*[-*•]\s+/))
    .map((metric) => metric.trim())
    .filter(Boolean);
}

export function voicetestTest(fields: Fields, fallbackName: string): TestBuilder {
  const test = new TestBuilder(fields.text('name') ?? fallbackName);
  const variables = new Map(Object.entries(fields.raw('dynamic_variables') ?? {}));
  const fill = (text: string): string =>
    text.replace(/\{\{\s*(\w+)\s*\}\}/g, (written, name: string) => String(variables.get(name) ?? written));
  const prompt = fill(fields.text('user_prompt') ?? '');
  test.caller.persona = prompt;
  test.caller.goal = GOAL_SECTION.exec(prompt)?.[1]?.trim();
  if (variables.size > 0) test.leaveOut('dynamic_variables for the agent: they were filled in only here');
  // A test has rules or metrics. Whichever its type does not use stays unread, and so is listed.
  if (/^(rule|unit)$/i.test(fields.text('type') ?? '')) addRules(test, fields, fill);
  else for (const metric of metricsOf(fields)) test.judge('should', fill(metric));
  fields.ignore('id', 'creation_timestamp', 'user_modified_timestamp');
  for (const key of fields.unread) test.leaveOut(key);
  return test;
}
