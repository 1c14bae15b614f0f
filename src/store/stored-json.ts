import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import { CallbackError } from '../core/errors.ts';
import { printable } from '../core/text.ts';

const LATEST_FORMAT = 1;
const RESTORE = 'Restore it, or choose another run.';

function parse<T>(text: string, schema: z.ZodType<T>, place: string, remedy = RESTORE): T {
  const damaged = (why: string) =>
    new CallbackError(`${place} is damaged, or is not Callback's: ${printable(why, 200)}.`, remedy);
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged((error as Error).message);
  }
  if (typeof value?.format === 'number' && value.format > LATEST_FORMAT) {
    throw new CallbackError(
      `${place} has format ${value.format}, from a newer release.`,
      'Upgrade Callback.',
    );
  }
  const { data, error } = schema.safeParse(value);
  if (error) throw damaged(`${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}`);
  return data;
}

export function parseStored<T>(bytes: Uint8Array, schema: z.ZodType<T>, path: string, remedy?: string): T {
  // The decoder drops the byte order mark that an editor may have added.
  return parse(new TextDecoder().decode(bytes), schema, path, remedy);
}

export async function readJson<T>(path: string, schema: z.ZodType<T>, remedy?: string): Promise<T> {
  return parseStored(await readFile(path), schema, path, remedy);
}

export async function readJsonLines<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
  const lines = (await readFile(path, 'utf8')).split('\n');
  return lines.flatMap((line, i) => (line.trim() ? [parse(line, schema, `${path}:${i + 1}`)] : []));
}

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function toJsonLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}
