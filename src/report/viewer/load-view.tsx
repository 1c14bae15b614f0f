import type { JSX } from 'preact';
import { MAX_FRAME_LATE_P99_MS } from '../../core/bounds.ts';
import type { Level, Load } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { LEVEL_HEADINGS, levelCells } from '../load-wording.ts';
import { Badge } from './controls.tsx';
import { LoadChart, type Series } from './load-chart.tsx';

const LATENCY: Series[] = [
  { name: 'p50', tone: 'caller', read: (level) => level.latency_p50_s },
  { name: 'p95', tone: 'agent', read: (level) => level.latency_p95_s },
];
const FAILURES: Series[] = [
  { name: 'refused or dropped', tone: 'review', read: ({ dropped, calls }) => (100 * dropped) / calls },
  { name: 'failed a check', tone: 'fail', read: ({ failed, calls }) => (100 * failed) / calls },
];
const LATENESS: Series[] = [
  { name: 'p99 in the worst call', tone: 'own', read: (level) => level.frame_late_p99_ms },
];

export function LoadView({ load, onOpen }: { load: Load; onOpen(level: Level): void }): JSX.Element {
  const { levels, breaks_at: breaksAt } = load;
  const shared = { levels, breaksAt };
  return (
    <>
      <LoadChart
        {...shared}
        title="Reply latency"
        series={LATENCY}
        format={formatSeconds}
        height={190}
        limit={levels[0]!.latency_limit_s}
      />
      <LoadChart
        {...shared}
        title="Calls that went wrong"
        series={FAILURES}
        format={(share) => `${Math.round(share)}%`}
        height={110}
        leastEnd={100}
      />
      <LoadChart
        {...shared}
        title="Callback's own lateness"
        series={LATENESS}
        format={(lateMs) => `${Number(lateMs.toFixed(1))} ms`}
        height={110}
        limit={MAX_FRAME_LATE_P99_MS}
      />
      <table class="levels">
        <thead>
          <tr>
            <th>Verdict</th>
            {LEVEL_HEADINGS.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
            <th>Cause</th>
          </tr>
        </thead>
        <tbody>
          {levels.map((level) => (
            <tr key={level}>
              <td>
                <button type="button" title="Open its worst call" onClick={() => onOpen(level)}>
                  <Badge verdict={level.verdict} />
                </button>
              </td>
              {levelCells(level).map((cell, index) => (
                <td key={LEVEL_HEADINGS[index]}>{cell}</td>
              ))}
              <td>{level.reason}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
