import type { JSX } from 'preact';
import { quantile } from '../../core/quantile.ts';
import type { CallResult, Change, ValueRange } from '../../core/results.ts';
import { formatSeconds, plural } from '../../core/text.ts';
import { describeRange } from '../ranges.ts';
import { describeChange } from '../wording.ts';

const BIN_COUNT = 40;
const TICK_COUNT = 4;
const AXIS_ENDS_S = [0.4, 0.8, 1.2, 2, 4, 8, 12, 20, 40, 80];
const HEADROOM = 1.05;
const QUANTILES = { p50: 0.5, p95: 0.95 };

export interface Sample {
  call: CallResult;
  atS: number;
  valueS: number;
}

interface Props {
  title: string;
  samples: Sample[];
  limitS: number | undefined;
  ranges: Partial<Record<keyof typeof QUANTILES, ValueRange>>;
  baselineS: number[];
  change: Change | undefined;
  onOpen(sample: Sample): void;
}

function binned<Item>(items: readonly Item[], secondsOf: (item: Item) => number, endS: number): Item[][] {
  const bins = Array.from({ length: BIN_COUNT }, (): Item[] => []);
  for (const item of items)
    bins[Math.min(BIN_COUNT - 1, Math.floor((BIN_COUNT * secondsOf(item)) / endS))]!.push(item);
  return bins;
}

function barStyle(bins: readonly unknown[][], index: number): Record<string, string> {
  const tallest = Math.max(...bins.map(({ length }) => length));
  return {
    left: `${(100 * index) / BIN_COUNT}%`,
    width: `${100 / BIN_COUNT}%`,
    height: `${(100 * bins[index]!.length) / tallest}%`,
  };
}

function summaryOf(valuesS: readonly number[], ranges: Props['ranges'] = {}): string {
  const parts = Object.entries(QUANTILES).map(([name, fraction]) => {
    const range = ranges[name as keyof typeof QUANTILES];
    const described = range && describeRange(range, formatSeconds);
    return `${name} ${formatSeconds(quantile(valuesS, fraction)!)}${described ? ` (${described})` : ''}`;
  });
  return [...parts, plural(valuesS.length, 'value')].join(' · ');
}

/** One measure's values, above the baseline's, against their limit. */
export function Distribution({
  title,
  samples,
  limitS,
  ranges,
  baselineS,
  change,
  onOpen,
}: Props): JSX.Element {
  const valuesS = samples.map(({ valueS }) => valueS);
  const longestS = HEADROOM * quantile([...valuesS, ...baselineS, limitS ?? 0], 1)!;
  const endS = AXIS_ENDS_S.find((candidate) => candidate >= longestS) ?? Math.ceil(longestS);
  const at = (valueS: number): string => `${(100 * Math.min(valueS, endS)) / endS}%`;
  const bins = binned(
    samples.toSorted((a, b) => b.valueS - a.valueS),
    ({ valueS }) => valueS,
    endS,
  );
  const savedBins = binned(baselineS, (valueS) => valueS, endS);
  const isOver = (valueS: number): boolean => limitS !== undefined && valueS > limitS;
  return (
    <figure>
      <figcaption>
        <b>{title}</b> <span class="dim">{summaryOf(valuesS, ranges)}</span>
      </figcaption>
      <div class="chart">
        {limitS !== undefined && (
          <div class="limit" style={{ left: at(limitS) }}>
            <span>limit {formatSeconds(limitS)}</span>
          </div>
        )}
        {Object.entries(QUANTILES).map(([name, fraction]) => {
          const [valueS, range] = [quantile(valuesS, fraction)!, ranges[name as keyof typeof QUANTILES]];
          const [lowS, highS] = [range?.low ?? 0, range?.high ?? endS];
          return (
            <div key={name} class={`quantile ${name === 'p95' && isOver(valueS) ? 'fail' : ''}`}>
              {range && (range.low ?? range.high) !== null && (
                <div
                  class={`range ${range.high === null ? 'open' : ''}`}
                  style={{ left: at(lowS), width: at(Math.min(endS, highS) - lowS) }}
                />
              )}
              <span style={{ left: at(valueS) }}>{name}</span>
            </div>
          );
        })}
        <div class="bars">
          {bins.map(([slowest, ...others], index) => {
            if (!slowest) return null;
            const label = `${plural(others.length + 1, 'value')} up to ${formatSeconds(slowest.valueS)}, in ${slowest.call.id}`;
            return (
              <button
                type="button"
                key={slowest}
                class={isOver(slowest.valueS) ? 'fail' : 'agent'}
                style={barStyle(bins, index)}
                title={label}
                aria-label={label}
                onClick={() => onOpen(slowest)}
              />
            );
          })}
        </div>
        {baselineS.length > 0 && (
          <div class="bars baseline">
            {savedBins.map(
              (bin, index) => bin.length > 0 && <div key={bin} style={barStyle(savedBins, index)} />,
            )}
          </div>
        )}
        <div class="ticks">
          {Array.from({ length: TICK_COUNT + 1 }, (_, tick) => (endS * tick) / TICK_COUNT).map((tickS) => (
            <span key={tickS} style={{ left: at(tickS) }}>
              {Number(tickS.toFixed(2))} s
            </span>
          ))}
        </div>
      </div>
      {baselineS.length > 0 && <p class="dim">The baseline, in grey: {summaryOf(baselineS)}</p>}
      {change && (
        <p class={`toned ${change.verdict}`}>
          Mean {describeChange(change)}, a change of{' '}
          {describeRange(change.range, formatSeconds) ?? 'unknown size'}
        </p>
      )}
    </figure>
  );
}
