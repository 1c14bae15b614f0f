import { InputError } from '../../core/errors.ts';
import { printable } from '../../core/text.ts';
import { literally, TestBuilder, unquoted } from '../test-builder.ts';

export interface Row {
  /** From 1. */
  line: number;
  cells: string[];
}

const CALLER = '(caller|user|customer)';
const AGENT = '(agent|bot|assistant|ivr|system)';
const MUST = '(should|must)';
const NOT = '(should not|shouldn t|must not)';
/** Each is matched against a whole heading, in lower case and without its marks. */
const HEADINGS = {
  test: '(test( ?case)?|scenario|case)( (name|title))?|name|title',
  id: '(test( ?case)?|scenario|case|tc) ?(id|no|number)|id',
  step: 'step( (no|number))?|turn|order|seq(uence)?',
  action: 'action|(step|input) type|type',
  says: `${CALLER}( (says?|input|utterance|line|action|response))?|says?|input|utterance`,
  presses: `(${CALLER} )?(press(es)?|dtmf|keypad|keys|digits)( input)?`,
  agentSays: `${AGENT}( (${MUST} )?(says?|reply|replies|respond|response|prompt))?|${MUST} say|(expected )?prompt|expected (${AGENT} )?(response|reply|text|phrase|output)`,
  should: `(${AGENT} )?${MUST}|expect(ed|ation)?( (result|outcome|behaviou?r))?|(pass |success )?criteria`,
  neverSays: `(${AGENT} )?${NOT} say|forbidden`,
  shouldNot: `(${AGENT} )?${NOT}`,
  persona: `(${CALLER} )?persona`,
  goal: `(${CALLER} )?goal`,
};
type Column = keyof typeof HEADINGS;
const CALLER_COLUMNS: Column[] = ['says', 'presses', 'goal', 'persona'];
const MOST_TITLE_ROWS = 30;
/** A cell that tells what the agent does, and is not its words. */
const DESCRIBES =
  /^((the )?(agent|bot|it) (should |\w+s )|(should|asks|confirms|offers|greets|explains|apologi[sz]es|transfers|refuses|declines|repeats|reads|gives|tells|something|anything)\b)/i;
const NOTHING = /^(-+|–|—|n\/?a|\(?(none|any)\)?)$/i;

function columnOf(heading: string): Column | undefined {
  const plain = heading
    .toLowerCase()
    .replace(/\(.*\)/, '')
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return (Object.keys(HEADINGS) as Column[]).find((column) =>
    new RegExp(`^(${HEADINGS[column]})$`).test(plain),
  );
}

/** How many known headings a row has, if one is for the caller's side and it is no mere title. */
export function headingCount({ cells }: Row): number {
  const columns = new Set(cells.flatMap((cell) => columnOf(cell) ?? []));
  const isPlain = columns.size > 1 || (cells.length === 1 && / says?$/i.test(cells[0]!.trim()));
  return isPlain && CALLER_COLUMNS.some((column) => columns.has(column)) ? columns.size : 0;
}

export function headerOf(rows: readonly Row[]): Row | undefined {
  return rows
    .filter(({ cells }) => cells.some(Boolean))
    .slice(0, MOST_TITLE_ROWS)
    .find(headingCount);
}

type Cells = Partial<Record<Column, string>>;

function addExpected(test: TestBuilder, { agentSays, should, neverSays, shouldNot }: Cells): void {
  if (agentSays && DESCRIBES.test(agentSays)) test.judge('should', test.occasion + agentSays);
  else if (agentSays) test.expect(literally(unquoted(agentSays).replace(/\s+/g, ' ')));
  if (should && unquoted(should) !== should) test.expect(literally(unquoted(should)));
  else if (should) test.judge('should', test.occasion + should);
  if (neverSays) test.forbid(literally(unquoted(neverSays)));
  if (shouldNot) test.judge('should_not', shouldNot);
}

function addStep(test: TestBuilder, cells: Cells, isAgentFirst: boolean): void {
  const { action = '', says, presses, persona, goal } = cells;
  test.caller.persona ??= persona;
  test.caller.goal ??= goal;
  if (isAgentFirst) addExpected(test, { agentSays: cells.agentSays });
  if (says && /dtmf|press|key|digit/i.test(action)) test.press(says);
  else if (says) test.act(says);
  else if (action && !presses) test.leaveOut(`the action "${printable(action, 60)}"`);
  if (presses) test.press(presses);
  addExpected(test, isAgentFirst ? { ...cells, agentSays: undefined } : cells);
}

function cellsOf({ cells }: Row, columns: readonly (Column | undefined)[]): Cells {
  const entries = columns.map((column, index) => [column, cells[index]?.trim() ?? ''] as const);
  return Object.fromEntries(entries.filter(([column, cell]) => column && cell !== '' && !NOTHING.test(cell)));
}

/** A row with no name belongs to the test above it, as under a merged cell. */
function byTest(rows: readonly Cells[], sheetName: string): Map<string, Cells[]> {
  let current: Cells = { test: sheetName };
  const named = rows.map((cells) => {
    const isSameId = cells.id !== undefined && cells.id === current.id;
    if (cells.test ?? (!isSameId && cells.id)) current = cells;
    return { ...cells, test: current.test ?? current.id };
  });
  const spellings = new Map<string, string>();
  return Map.groupBy(named, ({ test }) => spellings.getOrInsert(test!.toLowerCase(), test!));
}

function inOrder(steps: readonly Cells[]): readonly Cells[] {
  const numbers = new Set(steps.map(({ step }) => Number(step)));
  const isNumbered = numbers.size === steps.length && !numbers.has(Number.NaN);
  return isNumbered ? steps.toSorted((a, b) => Number(a.step) - Number(b.step)) : steps;
}

/** An IVR's sheet has the prompt, and then the caller's response. What the agent should say is its answer, in any column. */
function startsWithPrompt({ cells }: Row, columns: readonly (Column | undefined)[]): boolean {
  const index = columns.indexOf('agentSays');
  const isPrompt =
    index >= 0 && (/prompt/i.test(cells[index]!) || !/should|must|expected|repl|respon/i.test(cells[index]!));
  return isPrompt && index < columns.findIndex((column) => column === 'says' || column === 'presses');
}

/** The tests of a sheet with a row for each step, or nothing if it has no headings that say so. */
export function sheetTests(rows: readonly Row[], file: string, sheetName: string): TestBuilder[] | undefined {
  const header = headerOf(rows);
  if (!header) return undefined;
  const found = header.cells.map(columnOf);
  const columns = found.map((column, index) => (found.indexOf(column) === index ? column : undefined));
  const body = rows.filter(
    (row) =>
      row.line > header.line &&
      row.cells.some((cell) => cell.trim()) &&
      String(row.cells) !== String(header.cells),
  );
  const width = header.cells.findLastIndex((cell) => cell.trim()) + 1;
  const spilling = body.find(
    ({ cells }) => cells.length > header.cells.length && cells.slice(width).some((cell) => cell.trim()),
  );
  if (spilling) {
    const message =
      'This row has more cells than there are headings. Put text that holds the separator in quotes.';
    throw new InputError([{ file, line: spilling.line, column: 1, message }]);
  }
  const unknown = header.cells.flatMap((heading, index) =>
    columns[index] === undefined && body.some(({ cells }) => cells[index]?.trim())
      ? `the column "${printable(heading.trim(), 60) || index + 1}"`
      : [],
  );
  const isAgentFirst = startsWithPrompt(header, columns);
  const steps = body.map((row) => cellsOf(row, columns));
  return [...byTest(steps, sheetName)].map(([name, own]) => {
    const test = new TestBuilder(name);
    for (const cells of inOrder(own)) addStep(test, cells, isAgentFirst);
    for (const what of unknown) test.leaveOut(what);
    return test;
  });
}
