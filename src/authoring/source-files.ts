import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CsvError, parse as parseCsv } from 'csv-parse/sync';
import readWorkbook from 'read-excel-file/node';
import { LineCounter, parseAllDocuments } from 'yaml';
import { CallbackError, explain, InputError, type Problem } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { refuseProblems } from '../scenario/open-project.ts';
import { readTextFile } from '../scenario/text-file.ts';
import { headerOf, headingCount, type Row } from './formats/sheet.ts';

const MAX_BYTES = 64 * 2 ** 20;
/** These unpack or parse to many times their size. */
const MAX_DENSE_BYTES = 4 * 2 ** 20;
const SEPARATORS = [',', ';', '\t', '|'];
const MAX_INCLUDES = 100;

function refuse(file: string, line: number, message: string, column = 1): never {
  throw new InputError([{ file, line, column, message: printable(message, 400) }]);
}

export function textOf(file: string, maxBytes = MAX_BYTES): string {
  const problems: Problem[] = [];
  const text = readTextFile(file, problems, maxBytes);
  refuseProblems(problems);
  if (text!.trim() === '') refuse(file, 1, 'The file is empty.');
  // Text that is pasted from a chat has a Markdown fence around it.
  return text!.replace(/^```\w*$/gm, '');
}

/** JSON that a person has edited is still YAML, which also says where a fault is. */
export function dataOf(file: string, included = { count: 0 }): unknown {
  const text = textOf(file);
  try {
    return /\.(jsonl|ndjson)$/i.test(file)
      ? text
          .trim()
          .split(/\n\s*/)
          .map((line) => JSON.parse(line))
      : JSON.parse(text);
  } catch (error) {
    if (text.length > MAX_DENSE_BYTES)
      refuse(file, 1, `This is not valid JSON: ${explain(error)}. Export it again.`);
  }
  // Pipecat's files include their judge's settings, which are of no use here and may not have been copied.
  const include = (name: string): unknown => {
    const path = join(dirname(file), name);
    if (++included.count > MAX_INCLUDES)
      refuse(file, 1, `Over ${MAX_INCLUDES} files are included. Look for a circle.`);
    const isThere = /\.ya?ml$/i.test(name) && statSync(path, { throwIfNoEntry: false })?.isFile();
    return isThere ? dataOf(path, included) : { missing: name };
  };
  const asYaml = text.replaceAll('\u00a0', ' ').replace(/^\s*?\/\/.*$/gm, '');
  const lineCounter = new LineCounter();
  const customTags = [{ tag: '!include', resolve: include }];
  const options = {
    schema: 'failsafe',
    merge: true,
    customTags,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  const documents = parseAllDocuments(asYaml, options).map((document) => {
    const [error] = document.errors;
    const { line, col } = lineCounter.linePos(error?.pos[0] ?? 0);
    if (error)
      refuse(
        file,
        line,
        `This cannot be read: ${error.message}. Check the quotes, brackets and indentation here.`,
        col,
      );
    return document.toJS({ reviver: (_, value) => (value === 'null' || value === '~' ? null : value) });
  });
  return documents.length === 1 ? documents[0] : documents;
}

function rowsWith(
  delimiter: string,
  text: string,
  more: { to?: number; skip_records_with_error?: boolean } = {},
): Row[] {
  const options = {
    delimiter,
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    ...more,
  };
  const records = parseCsv(text, options) as unknown as { record: string[]; info: { lines: number } }[];
  return records.map(({ record, info }) => ({ line: info.lines, cells: record }));
}

/** Split by the separator that gives it the most known headings. Empty if none gives it any. */
export function csvRows(file: string, text: string): Row[] {
  const counts = SEPARATORS.map((separator) => {
    const header = headerOf(rowsWith(separator, text, { to: 200, skip_records_with_error: true }));
    return header ? headingCount(header) : 0;
  });
  const most = Math.max(...counts);
  try {
    return most > 0 ? rowsWith(SEPARATORS[counts.indexOf(most)]!, text) : [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return refuse(
      file,
      Number(error.lines),
      `${error.message}. Close each quote, and double any quote inside a cell.`,
    );
  }
}

/** A spreadsheet turns a typed time or date into a number of days, which comes here as a moment. */
function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? '');
  const [date, time] = new Date(Math.round(cell.getTime() / 1000) * 1000)
    .toISOString()
    .slice(0, 16)
    .split('T');
  if (cell.getUTCFullYear() <= 1904) return time!;
  return time === '00:00' ? date! : `${date} ${time}`;
}

export async function workbookSheets(file: string): Promise<{ name: string; rows: Row[] }[]> {
  if (statSync(file).size > MAX_DENSE_BYTES)
    throw new CallbackError(
      `${file} is over ${MAX_DENSE_BYTES / 2 ** 20} MB.`,
      'Split it up, or save its sheets as CSV.',
    );
  const sheets = await readWorkbook(file).catch((error) => {
    throw new CallbackError(
      `${file} cannot be read: ${printable(explain(error), 200)}.`,
      'Save it as .xlsx with no password, or as CSV.',
    );
  });
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellText) })),
  }));
}
