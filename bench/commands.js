// How long the command line makes its user wait. Each figure is the median of five.
import { quantile } from '../dist/src/core/quantile.js';
import { callback, makeProject } from '../test/support/cli.js';
import { listenAs } from '../test/support/far-ends.js';
import { answerWith } from '../test/support/socket-agent.js';
import { agentFor, makeCases, projectFor, renderLines } from './known-delays.js';

const REPEATS = 5;
const SCENARIOS = 1000;

async function medians(measure) {
  const all = [];
  for (let i = 0; i < REPEATS; i++) all.push(await measure());
  return all[0].map((_, i) =>
    quantile(
      all.map((values) => values[i]),
      0.5,
    ),
  );
}

async function timeMs(args, options) {
  const { code, output, elapsedS } = await callback(args, options);
  if (code !== 0) throw new Error(output);
  return [elapsedS * 1000];
}

function scenarioText(index) {
  return `# Scenario ${index}
agent: mine
trials: 3
caller:
  voice: male_uk_1
  script:
    - Hello, I would like a table for ${2 + (index % 9)}.
    - Saturday at seven, please.
    - The name is Guest ${index}.
    - That is all, thanks.
chaos:
  noise: {bed: street, snr_db: ${10 + (index % 15)}}
  events:
    - barge_in: {on: agent_turn, turn: 2, after_s: 0.8, say: "Sorry, make it Sunday."}
    - packet_loss: {pct: 3}
expect:
  entities_spoken:
    - phone: "555${String(index).padStart(4, '0')}"
  thresholds:
    response_latency_p95_s: 1.2
`;
}

/** Four calls that end together, which leaves the most to do after the last. */
async function aroundCalls(seed) {
  const [known] = await makeCases([{ pacing: 'stream' }], seed);
  const cases = [{ ...known, scenario: { ...known.scenario, chaos: undefined, trials: 4 } }];
  let [firstFrameMs, lastEndMs] = [];
  const { url, close } = await listenAs('websocket', (call) => {
    answerWith(call.socket, agentFor(cases, `${known.id}--t1`));
    call.socket.once('message', () => {
      firstFrameMs ??= performance.now();
    });
    call.once('end', () => {
      lastEndMs = performance.now();
    });
  });
  const cwd = projectFor(cases, { url });
  await renderLines(cwd);
  return medians(async () => {
    firstFrameMs = undefined;
    const startMs = performance.now();
    await timeMs(['run'], { cwd });
    return [firstFrameMs - startMs, performance.now() - lastEndMs];
  }).finally(close);
}

export default async function commands({ seed }) {
  const files = Array.from({ length: SCENARIOS }, (_, i) => [`scenarios/case-${i}.yaml`, scenarioText(i)]);
  const config = { targets: { mine: { url: 'ws://127.0.0.1:8765' } } };
  const cwd = makeProject({ 'callback.yaml': config, ...Object.fromEntries(files) });
  const [helpMs] = await medians(() => timeMs(['--help']));
  const [validateMs] = await medians(() => timeMs(['validate'], { cwd }));
  const [firstFrameMs, reportMs] = await aroundCalls(seed);
  return [
    { name: '--help (ms)', value: helpMs, atMost: 150 },
    { name: 'validate 1,000 scenarios (ms)', value: validateMs, atMost: 1000 },
    { name: 'run started to first frame (ms)', value: firstFrameMs, atMost: 1000 },
    { name: 'last hang-up to report, 4 calls (ms)', value: reportMs, atMost: 2000 },
  ];
}
