// Usage: npm run bench -- [timing] [demo] [verdicts] [--seed N]. Exits 1 if a target is missed.
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { callback, makeProject } from '../test/support/cli.js';

const BENCHMARKS = ['timing', 'demo', 'verdicts'];
const options = { seed: { type: 'string', default: '1' }, keep: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${BENCHMARKS.join(', ')}.`);

const scratch = makeProject();
process.env.CALLBACK_TEST_DIR = scratch;
await callback(['doctor', '--download']);
const rows = [];
for (const name of positionals.length > 0 ? positionals : BENCHMARKS) {
  console.error(`Running ${name}`);
  const { default: run } = await import(`./${name}.js`);
  rows.push(...(await run({ seed: Number(values.seed) })));
}
if (values.keep) console.error(`The runs are in ${scratch}`);
else rmSync(scratch, { recursive: true });

const isMet = ({ value, atMost }) => value <= atMost;
const shown = (row) => ({
  measured: Number(row.value.toFixed(1)),
  'at most': row.atMost,
  met: isMet(row),
  detail: row.detail,
});
console.table(Object.fromEntries(rows.map((row) => [row.name, shown(row)])));
process.exitCode = rows.every(isMet) ? 0 : 1;
