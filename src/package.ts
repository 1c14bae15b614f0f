import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const manifestPath = require.resolve('callback-runner/package.json');

export const VERSION: string = require(manifestPath).version;

/** The path of a file that ships with Callback, wherever the package is installed. */
export function packagePath(...parts: string[]): string {
  return join(dirname(manifestPath), ...parts);
}
