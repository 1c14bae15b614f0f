import { existsSync } from 'node:fs';
import { textOf } from '../../authoring/source-files.ts';
import { type GenerateOptions, generate } from '../../library/authoring.ts';
import { showAuthored } from '../authored.ts';
import { withProgress } from '../conclude.ts';

const MAX_DESCRIPTION_BYTES = 256 * 1024;

/** One word is no description, so it is a file's name even if that is misspelt. */
function descriptionIn(given: string | undefined): string | undefined {
  const isFile = given !== undefined && (/^\S+$/.test(given) || existsSync(given));
  return isFile ? textOf(given, MAX_DESCRIPTION_BYTES) : given;
}

export default async function generateCommand(
  given: string | undefined,
  flags: GenerateOptions,
): Promise<number> {
  const description = descriptionIn(given);
  return showAuthored(await withProgress((watch) => generate(description, { ...flags, ...watch })), flags);
}
