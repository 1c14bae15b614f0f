import { extname, parse } from 'node:path';
import { CallbackError } from '../core/errors.ts';
import { type Row, sheetTests } from './formats/sheet.ts';
import { type Found, structuredTests } from './formats/structured.ts';
import { csvRows, dataOf, textOf, workbookSheets } from './source-files.ts';

const STRUCTURED = ['.json', '.jsonl', '.ndjson', '.yaml', '.yml'];
const WORKBOOKS = ['.xlsx', '.xlsm'];
const UNREADABLE = ['.xls', '.ods', '.numbers', '.doc', '.docx', '.pdf'];
const USUAL_SHEET_NAME = /^(sheet|tabelle|feuil|hoja) ?\d*$/i;

/** Tests, or else the text that only a model could make tests of. */
export type Reading = (Found & { notes: string[] }) | { text: string };

function hasCells(rows: readonly Row[]): boolean {
  return rows.some(({ cells }) => cells.some(Boolean));
}

async function readWorkbook(file: string): Promise<Reading> {
  const sheets = (await workbookSheets(file))
    .filter(({ rows }) => hasCells(rows))
    .map(({ name, rows }) => ({
      name,
      rows,
      tests: sheetTests(rows, file, USUAL_SHEET_NAME.test(name) ? parse(file).name : name),
    }));
  if (!sheets.some(({ tests }) => tests))
    return {
      text: sheets.map(({ rows }) => rows.map(({ cells }) => cells.join('\t')).join('\n')).join('\n\n'),
    };
  return {
    format: 'a sheet of steps',
    tests: sheets.flatMap(({ tests }) => tests ?? []),
    notes: sheets
      .filter(({ tests }) => !tests)
      .map(({ name }) => `The sheet "${name}" has no known headings, and was left out.`),
  };
}

export async function readTests(file: string): Promise<Reading> {
  const [extension, { name }] = [extname(file).toLowerCase(), parse(file)];
  if (UNREADABLE.includes(extension))
    throw new CallbackError(
      `${file} is a kind of file that cannot be read.`,
      'Save it as .xlsx, CSV or plain text.',
    );
  if (WORKBOOKS.includes(extension)) return readWorkbook(file);
  const text = textOf(file);
  if (STRUCTURED.includes(extension)) {
    const found = structuredTests(dataOf(file), name);
    return found ? { ...found, notes: [] } : { text };
  }
  const tests = sheetTests(csvRows(file, text), file, name);
  return tests ? { format: 'a sheet of steps', tests, notes: [] } : { text };
}
