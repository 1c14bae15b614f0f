import { rmSync } from 'node:fs';
import { makeProject } from './cli.js';

/** One scratch folder for all tests, removed at the end. */
export default function setup() {
  const scratch = makeProject();
  process.env.CALLBACK_TEST_DIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
