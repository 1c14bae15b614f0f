// A call of an hour, and a run of 1,000 calls. This process is the agent.
import { quantile } from '../dist/src/core/quantile.js';
import { listenAs } from '../test/support/far-ends.js';
import { answerWith } from '../test/support/socket-agent.js';
import { agentFor, blameRow, callsOf, makeCases, projectFor, renderLines } from './known-delays.js';
import { watched } from './watch.js';

const HOUR_LINES = 485;
const MAX_GROWTH_PERCENT = 10;

async function runOf(seed, scenarioOf, flags) {
  const [known] = await makeCases([{ pacing: 'stream' }], seed);
  const cases = [
    { ...known, scenario: { ...known.scenario, chaos: undefined, ...scenarioOf(known.scenario.caller) } },
  ];
  let lastEndMs;
  const { url, close } = await listenAs('websocket', (call) => {
    answerWith(call.socket, agentFor(cases, call.callId));
    call.once('end', () => {
      lastEndMs = performance.now();
    });
  });
  const cwd = projectFor(cases, { url });
  await renderLines(cwd);
  const run = await watched(['run', '--out', 'out', ...flags], { cwd });
  close();
  const liveShare = 1 - (performance.now() - lastEndMs) / 1000 / run.elapsedS;
  const whileLive = run.megabytes.slice(0, Math.floor(liveShare * run.megabytes.length));
  return { ...run, whileLive, called: callsOf(cases, cwd) };
}

/** The second and the last quarter. The first has the start in it. */
function quartersOf(values) {
  const size = Math.floor(values.length / 4);
  return [values.slice(size, 2 * size), values.slice(-size)].map((part) => quantile(part, 0.5));
}

function memoryRow(title, { whileLive, peakMegabytes }) {
  const [early, late] = quartersOf(whileLive);
  const detail = `${early.toFixed(0)} to ${late.toFixed(0)} MB, peak ${peakMegabytes.toFixed(0)} MB`;
  return {
    name: `${title}: memory growth (%)`,
    value: 100 * (late / early - 1),
    atMost: MAX_GROWTH_PERCENT,
    detail,
  };
}

async function hour(seed) {
  const run = await runOf(
    seed,
    (caller) => {
      const script = Array.from({ length: HOUR_LINES }, (_, i) => caller.script[i % caller.script.length]);
      return { max_duration_s: 4000, caller: { ...caller, script } };
    },
    [],
  );
  const [{ call, truth }] = run.called;
  const errorsMs = truth.latenciesS.map((latencyS, i) => 1000 * (call.replies[i]?.latency_s - latencyS));
  const [early, late] = quartersOf(errorsMs);
  const detail = `${errorsMs.length} replies in ${(call.duration_s / 60).toFixed(0)} min`;
  return [
    { name: 'one-hour call: drift (ms)', value: Math.abs(late - early), atMost: 2, detail },
    memoryRow('one-hour call', run),
    blameRow(run.called, 'one hour'),
  ];
}

async function thousand(seed) {
  const oneLine = (caller) => ({ trials: 1000, caller: { ...caller, script: caller.script.slice(0, 1) } });
  const run = await runOf(seed, oneLine, ['--concurrency', '100']);
  return [memoryRow('1,000 calls', run), blameRow(run.called, '1,000 calls')];
}

export default async function endurance({ seed, grep = '' }) {
  const parts = Object.entries({ thousand, hour }).filter(([name]) => name.match(grep));
  const rows = [];
  for (const [, part] of parts) rows.push(...(await part(seed)));
  return rows;
}
