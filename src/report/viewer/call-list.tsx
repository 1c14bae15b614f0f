import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CallResult, ScenarioResult } from '../../core/results.ts';
import { plural } from '../../core/text.ts';
import { describeChange, readings, VERDICT_LABELS, WORST_FIRST } from '../wording.ts';
import { Badge, Paged } from './controls.tsx';
import type { RunData } from './data.ts';
import type { Filters } from './place.ts';

const PAGE_SIZE = 100;

interface Props {
  run: RunData;
  /** Those that the filters let through. */
  calls: CallResult[];
  filters: Filters;
  selected: CallResult;
  onFilter(filters: Filters): void;
  onSelect(call: CallResult): void;
}

export function byScenario(calls: readonly CallResult[], run: RunData): [ScenarioResult, CallResult[]][] {
  return [...Map.groupBy(calls, (call) => run.scenarioOf(call))];
}

function FilterFields({ run, filters, onFilter }: Props): JSX.Element {
  const choices = useMemo(() => {
    const { calls, scenarios } = run.results;
    return {
      verdict: WORST_FIRST.filter((verdict) => calls.some((call) => call.verdict === verdict)),
      scenario: scenarios.map(({ id }) => id),
      check: [...new Set(calls.flatMap((call) => run.findingsOf(call).map(({ check }) => check)))].sort(),
    };
  }, [run]);
  return (
    <div class="filters">
      {(['verdict', 'scenario', 'check'] as const).map((name) => (
        <select
          key={name}
          aria-label={`Filter by ${name}`}
          value={filters[name]}
          onChange={({ currentTarget }) => onFilter({ ...filters, [name]: currentTarget.value })}
        >
          <option value="">Any {name}</option>
          {choices[name].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ))}
    </div>
  );
}

function ScenarioHeading({ scenario }: { scenario: ScenarioResult }): JSX.Element {
  const shown = readings(scenario).filter(({ metric, over }) => over || metric.includes('p95'));
  return (
    <>
      <h2>
        <Badge verdict={scenario.verdict} /> {scenario.id}
      </h2>
      <p class="dim">{shown.map(({ label, value }) => `${label} ${value}`).join(' · ')}</p>
      {scenario.changes
        ?.filter(({ verdict }) => verdict !== 'pass')
        .map((change) => (
          <p key={change.measure} class={`toned ${change.verdict}`}>
            {describeChange(change)}
          </p>
        ))}
    </>
  );
}

export function CallList(props: Props): JSX.Element {
  const { run, calls, selected, onSelect } = props;
  const ordered = useMemo(() => {
    const rankOf = ({ verdict }: Pick<CallResult, 'verdict'>): number => WORST_FIRST.indexOf(verdict);
    const groups = byScenario(calls, run).sort(([a], [b]) => rankOf(a) - rankOf(b));
    return groups.flatMap(([, own]) => own.toSorted((a, b) => rankOf(a) - rankOf(b)));
  }, [run, calls]);
  const total = run.results.calls.length;
  return (
    <nav aria-label="Calls">
      <FilterFields {...props} />
      {calls.length < total && (
        <p class="dim" role="status">
          {calls.length} of {plural(total, 'call')}
        </p>
      )}
      <Paged items={ordered} pageSize={PAGE_SIZE}>
        {(shown) =>
          byScenario(shown, run).map(([scenario, own]) => (
            <section key={scenario.id}>
              <ScenarioHeading scenario={scenario} />
              {own.map((call) => (
                <button
                  type="button"
                  class="call"
                  key={call.id}
                  aria-current={call === selected}
                  onClick={() => onSelect(call)}
                >
                  <span class={`sign ${call.verdict}`} role="img" aria-label={VERDICT_LABELS[call.verdict]} />{' '}
                  {call.id}
                </button>
              ))}
            </section>
          ))
        }
      </Paged>
    </nav>
  );
}
