import { pathToFileURL } from 'node:url';
import { createColors } from 'picocolors';

const inCi = Boolean(process.env.CI) && !['false', '0'].includes(process.env.CI!);

/** Whether a person is watching. */
export const isInteractive = process.stdout.isTTY === true && process.env.TERM !== 'dumb' && !inCi;

export const colors = createColors(
  !process.env.NO_COLOR && (isInteractive || Boolean(Number(process.env.FORCE_COLOR))),
);

/** Started through npm, the `callback` command is not on the user's own PATH. */
export const command = process.env.npm_command ? 'npx callback' : 'callback';

export function shellQuoted(word: string): string {
  if (process.platform === 'win32') return /^[\w.\\/:-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The path is printed as well, so a machine with no browser loses nothing. */
export async function openInBrowser(path: string): Promise<void> {
  if (!isInteractive) return;
  const { default: open } = await import('open');
  await open(pathToFileURL(path).href).catch(() => {});
}
