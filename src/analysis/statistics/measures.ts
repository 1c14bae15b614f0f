import type { Baseline, Values } from '../../core/baseline.ts';
import { MEASURES } from '../../core/measures.ts';
import type { CallResult, Results } from '../../core/results.ts';

/** All that a call measured. A call that could not be trusted measured nothing. */
export function valuesOf({ metrics, replies, disturbances }: CallResult): Values {
  if (Object.keys(metrics).length === 0) return {};
  const single = [...Object.keys(MEASURES), 'voice_pitch_hz'].map(
    (name) => [name, [metrics[name] ?? []].flat()] as const,
  );
  const all: Values = {
    ...Object.fromEntries(single),
    response_latency_s: replies.map(({ latency_s }) => latency_s),
    time_to_yield_s: disturbances.flatMap(({ type, yield_s }) =>
      type === 'barge_in' ? (yield_s ?? []) : [],
    ),
  };
  return Object.fromEntries(Object.entries(all).filter(([, values]) => values.length > 0));
}

export function baselineFrom(
  name: string,
  { run_id, callback_version, scenarios, calls }: Results,
): Baseline {
  const measured = scenarios.flatMap(({ id }) => {
    const own = calls.filter((call) => call.scenario === id && Object.keys(call.metrics).length > 0);
    return own[0] ? { id, transport: own[0].transport.name, calls: own.map(valuesOf) } : [];
  });
  return { format: 1, name, run_id, callback_version, scenarios: measured };
}
