// Usage: npm run bench -- [NAME...] [--seed N] [--transport NAME] [--grep PATTERN] [--trials N] [--clips DIR] [--keep].
// Exits 1 if a target is missed.
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { makeProject } from '../test/support/cli.js';

const BENCHMARKS = [
  'crowd',
  'rooms',
  'facts',
  'commands',
  'endurance',
  'timing',
  'transports',
  'frameworks',
  'demo',
  'verdicts',
  'bugs',
  'healthy',
  'read-backs',
  'phrases',
  'regressions',
  'overlaps',
  'recordings',
  'report',
  'races',
  'hunts',
  'personas',
];
const options = {
  seed: { type: 'string', default: '1' },
  keep: { type: 'boolean' },
  transport: { type: 'string' },
  clips: { type: 'string' },
  grep: { type: 'string' },
  trials: { type: 'string' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${BENCHMARKS.join(', ')}.`);

const scratch = makeProject();
process.env.CALLBACK_TEST_DIR = scratch;
const rows = [];
for (const name of positionals.length > 0 ? positionals : BENCHMARKS) {
  console.error(`Running ${name}`);
  const { default: run } = await import(`./${name}.js`);
  rows.push(...(await run({ ...values, seed: Number(values.seed), only: values.transport })));
}
if (values.keep) console.error(`The runs are in ${scratch}`);
else rmSync(scratch, { recursive: true });

const isMet = ({ value, atMost }) => value <= atMost;
const shown = (row) => ({
  measured: Number(row.value.toFixed(1)),
  'at most': row.atMost,
  met: isMet(row),
  detail: row.detail ?? '',
});
console.table(Object.fromEntries(rows.map((row) => [row.name, shown(row)])));
// LiveKit's library would keep the process alive.
process.exit(rows.every(isMet) ? 0 : 1);
