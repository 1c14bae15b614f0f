import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callback, makeProject, REPOSITORY, readResults, startCallback } from '../test/support/cli.js';

const CALLS_AT_ONCE = '12';

/** Runs scenarios against one reference agent. `scenariosFor` gets its URL, and returns them by id. */
export async function callReferenceAgent(scenariosFor, seed) {
  const agent = startCallback(['agent', 'serve', '--port', '0'], { cwd: REPOSITORY });
  const [url] = await agent.printed(/ws:\/\/127\.0\.0\.1:\d+/);
  const files = Object.entries(scenariosFor(url)).map(([id, scenario]) => [`scenarios/${id}.yaml`, scenario]);
  const config = { cache_dir: join(REPOSITORY, '.callback', 'cache') };
  const cwd = makeProject({ 'callback.yaml': config, ...Object.fromEntries(files) });
  const { output } = await callback(
    ['run', '--out', 'out', '--seed', String(seed), '--concurrency', CALLS_AT_ONCE],
    { cwd },
  );
  agent.child.kill();
  const { output: log } = await agent.finished;
  writeFileSync(join(cwd, 'agent.log'), log);
  writeFileSync(join(cwd, 'output.txt'), output);
  if (!output.includes('Report:')) throw new Error(output);
  const logOf = ({ id }) => {
    const lines = log.split('\n').filter((line) => line.startsWith(`${id} `));
    // A call that was placed again is in the log twice.
    return lines.slice(lines.findLastIndex((line) => line.startsWith(`${id} 0.0 s`)));
  };
  return { calls: readResults(cwd, 'out').calls, logOf };
}
