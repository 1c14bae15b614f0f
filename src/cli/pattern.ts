import { CallbackError } from '../core/errors.ts';

export function patternOf(grep = ''): RegExp {
  try {
    return new RegExp(grep, 'i');
  } catch (error) {
    throw new CallbackError(
      `--grep: ${(error as Error).message}.`,
      'Put "\\" before a bracket that is meant literally.',
    );
  }
}
