import type { JSX } from 'preact';
import type { CallResult, Results } from '../../core/results.ts';
import { describeChange, readings } from '../wording.ts';
import { Badge } from './badge.tsx';

interface Props {
  results: Results;
  selected: CallResult;
  onSelect(call: CallResult): void;
}

export function CallList({ results, selected, onSelect }: Props): JSX.Element {
  return (
    <nav aria-label="Calls">
      {results.scenarios.map((scenario) => (
        <section key={scenario.id}>
          <h2>
            <Badge verdict={scenario.verdict} /> {scenario.id}
          </h2>
          <p class="dim">
            {readings(scenario)
              .filter(({ label, over }) => over || label.endsWith('p95'))
              .map(({ label, value, range }) => `${label} ${value}${range ? ` (95%: ${range})` : ''}`)
              .join(' · ')}
          </p>
          {scenario.changes?.map((change) => (
            <p key={change.measure} class={change.verdict === 'fail' ? 'over' : 'dim'}>
              {describeChange(change)}
            </p>
          ))}
          {results.calls
            .filter((call) => call.scenario === scenario.id)
            .map((call) => (
              <button
                type="button"
                key={call.id}
                aria-current={call === selected}
                onClick={() => onSelect(call)}
              >
                <span class={`dot ${call.verdict}`} role="img" aria-label={call.verdict} /> {call.id}
              </button>
            ))}
        </section>
      ))}
    </nav>
  );
}
