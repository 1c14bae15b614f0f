import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { explain, type Problem } from '../core/errors.ts';

const MAX_TEXT_BYTES = 256 * 1024;

/** The text of a file that a user wrote, or `undefined` after adding why it cannot be read. */
export function readTextFile(
  file: string,
  problems: Problem[],
  maxBytes = MAX_TEXT_BYTES,
): string | undefined {
  const refuse = (message: string, line = 1): undefined =>
    void problems.push({ file, line, column: 1, message });
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return refuse('This is not a regular file. Check the path.');
    if (stats.size > maxBytes) return refuse(`The file is over ${maxBytes / 1024} kB. Split it up.`);
    const text = legacyHookDecode(readFileSync(file), 'utf-8').replace(/\r\n?/g, '\n');
    const unreadable = text.search(/[\0\ufffd]/);
    if (unreadable < 0) return text;
    return refuse(
      'This line is not UTF-8 text. Save the file as UTF-8.',
      text.slice(0, unreadable).split('\n').length,
    );
  } catch (error) {
    return refuse(explain(error));
  }
}
