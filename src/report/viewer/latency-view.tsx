import type { JSX } from 'preact';
import type { CallResult, ScenarioResult } from '../../core/results.ts';
import { byScenario } from './call-list.tsx';
import { Paged } from './controls.tsx';
import type { RunData } from './data.ts';
import { Distribution, type Sample } from './distribution.tsx';
import { type Cue, LEAD_IN_S } from './place.ts';

const PAGE_SIZE = 10;

const MEASURES = [
  {
    title: 'Reply latency',
    measure: 'response_latency_s',
    metric: 'response_latency',
    samplesOf: (call: CallResult): Sample[] =>
      call.replies.map(({ at_s, latency_s }) => ({ call, atS: at_s, valueS: latency_s })),
  },
  {
    title: 'Time to yield',
    measure: 'time_to_yield_s',
    metric: 'time_to_yield',
    samplesOf: (call: CallResult): Sample[] =>
      call.disturbances.flatMap(({ type, at_s, yield_s }) =>
        type === 'barge_in' && yield_s !== null ? { call, atS: at_s!, valueS: yield_s } : [],
      ),
  },
];

interface Props {
  run: RunData;
  calls: CallResult[];
  onOpen(cue: Cue): void;
}

/** Ranges and changes are those of a whole scenario, so they are shown only with all of its calls. */
function Group({
  title,
  scenarios,
  run,
  calls,
  onOpen,
}: Props & { title: string; scenarios: ScenarioResult[] }): JSX.Element | null {
  const trusted = calls.filter(({ metrics }) => Object.keys(metrics).length > 0);
  const isWhole =
    scenarios.length === 1 &&
    calls.length === run.results.calls.filter(({ scenario }) => scenario === title).length;
  const whole = isWhole ? scenarios[0] : undefined;
  const ids = new Set(scenarios.map(({ id }) => id));
  const savedCalls = run.baseline?.scenarios.flatMap((saved) => (ids.has(saved.id) ? saved.calls : [])) ?? [];
  const charts = MEASURES.flatMap(({ title: name, measure, metric, samplesOf }) => {
    const samples = trusted.flatMap(samplesOf);
    const [limitS, otherLimitS] = new Set(scenarios.map(({ limits }) => limits[`${metric}_p95_s`]));
    if (samples.length === 0) return [];
    return (
      <Distribution
        key={measure}
        title={name}
        samples={samples}
        limitS={otherLimitS === undefined ? limitS : undefined}
        ranges={{ p50: whole?.ranges?.[`${metric}_p50_s`], p95: whole?.ranges?.[`${metric}_p95_s`] }}
        baselineS={savedCalls.flatMap((values) => values[measure] ?? [])}
        change={whole?.changes?.find((change) => change.measure === measure)}
        onOpen={({ call, atS }) => onOpen({ call, atS: Math.max(0, atS - LEAD_IN_S), plays: true })}
      />
    );
  });
  if (charts.length === 0) return null;
  return (
    <section class="group">
      <h2>{title}</h2>
      <div class="panes">{charts}</div>
    </section>
  );
}

export function LatencyView(props: Props): JSX.Element {
  const groups = byScenario(props.calls, props.run);
  return (
    <>
      <p class="dim">Each bar plays its slowest moment. A line through p50 or p95 is its 95% range.</p>
      {groups.length > 1 && (
        <Group {...props} title="All scenarios" scenarios={groups.map(([scenario]) => scenario)} />
      )}
      <Paged items={groups} pageSize={PAGE_SIZE}>
        {(shown) =>
          shown.map(([scenario, calls]) => (
            <Group {...props} key={scenario.id} title={scenario.id} scenarios={[scenario]} calls={calls} />
          ))
        }
      </Paged>
    </>
  );
}
