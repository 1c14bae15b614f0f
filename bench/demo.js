import { callback, makeProject } from '../test/support/cli.js';

const RUNS = 3;

/** Each run is in a new folder, so only the models are cached and every line is synthesised again. */
export default async function demo() {
  const timesS = [];
  for (let run = 0; run < RUNS; run++) {
    const { code, output, elapsedS } = await callback(['demo'], { cwd: makeProject() });
    if (code !== 1) throw new Error(`The demo exited ${code}:\n${output}`);
    timesS.push(elapsedS);
  }
  const detail = `slowest of ${timesS.map((seconds) => seconds.toFixed(1)).join(', ')}`;
  return [{ name: 'callback demo, models cached (s)', value: Math.max(...timesS), atMost: 45, detail }];
}
