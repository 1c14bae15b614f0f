/** A failure that the user can act on. It is shown as cause and remedy, with no stack trace. */
export class CallbackError extends Error {
  override name = 'CallbackError';

  constructor(
    cause: string,
    readonly remedy = '',
  ) {
    super(cause);
  }
}

export interface Problem {
  file: string;
  /** From 1, or 0 for data that came from a program. */
  line: number;
  column: number;
  message: string;
}

/** Everything that is wrong with the user's files, gathered so that one edit can fix it all. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(readonly problems: Problem[]) {
    super(problems.map(formatProblem).join('\n'));
  }
}

export function formatProblem({ file, line, column, message }: Problem): string {
  return line === 0 ? `${file}: ${message}` : `${file}:${line}:${column}: ${message}`;
}

const DISK_FULL = ['the disk is full', 'Free some space, or write elsewhere with --out.'] as const;
const NO_WRITE = ['permission denied', 'Change its permissions, or choose another path.'] as const;
const FILE_ERRORS: Record<string, readonly [cause: string, remedy: string]> = {
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: ['a file grew past the size that this system allows', DISK_FULL[1]],
  EACCES: NO_WRITE,
  EPERM: NO_WRITE,
  EROFS: ['the file system is read-only', 'Choose another path.'],
  ENOENT: ['no such file or folder', 'Check the path.'],
  ENOTDIR: ['a file stands where a folder is needed', 'Choose another path.'],
  EEXIST: ['a file stands where a folder is needed', 'Choose another path.'],
  EISDIR: ['a folder stands where a file is needed', 'Check the path.'],
};

/** Any thrown value as one or two plain sentences: the cause, then what to do about it. */
export function explain(error: unknown): string {
  if (!(error instanceof Error) && typeof error !== 'object') return String(error);
  const { message, remedy, code, path } = error as NodeJS.ErrnoException & { remedy?: string };
  if (remedy !== undefined) return `${message} ${remedy}`.trim();
  const known = code ? FILE_ERRORS[code] : undefined;
  if (!known) return message;
  return `Cannot ${path ? `use ${path}` : 'write'}: ${known[0]} (${code}). ${known[1]}`;
}
