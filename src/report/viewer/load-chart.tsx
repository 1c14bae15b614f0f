import type { JSX } from 'preact';
import type { Level } from '../../core/results.ts';

const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [720, 56, 12, 12, 22];
const TICKS = [0, 0.5, 1];
const NICE_ENDS = [1, 2, 3, 4, 6, 8, 10];

export interface Series {
  name: string;
  tone: string;
  read(level: Level): number | null;
}

interface Props {
  title: string;
  levels: Level[];
  series: Series[];
  format(value: number): string;
  height: number;
  limit?: number;
  /** The least that the axis reaches. */
  leastEnd?: number;
  breaksAt: number | null;
}

function niceEnd(value: number): number {
  const scale = 10 ** Math.floor(Math.log10(value));
  return scale * NICE_ENDS.find((end) => end * scale >= value)!;
}

/** Some measures against the number of calls at once. Every level takes the same width. */
export function LoadChart({
  title,
  levels,
  series,
  format,
  height,
  limit,
  leastEnd = 0,
  breaksAt,
}: Props): JSX.Element {
  const values = series.flatMap(({ read }) => levels.map((level) => read(level) ?? 0));
  const end = niceEnd(Math.max(...values, (limit ?? 0) * 1.1, leastEnd, 0.001));
  const step = (WIDTH - LEFT - RIGHT) / levels.length;
  const x = (index: number): number => LEFT + step * (index + 0.5);
  const y = (value: number): number => TOP + (height - TOP - BOTTOM) * (1 - value / end);
  const broken = levels.findIndex(({ concurrency }) => concurrency === breaksAt);
  return (
    <figure class="load">
      <figcaption>
        <b>{title}</b>
        {series.map(({ name, tone }) => (
          <span key={name} class={`key ${tone}`}>
            {name}
          </span>
        ))}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${height}`} role="img" aria-label={`${title} by calls at once`}>
        {broken >= 0 && (
          <rect class="breaks" x={x(broken) - step / 2} y={TOP} width={step} height={y(0) - TOP} />
        )}
        {TICKS.map((share) => (
          <g key={share}>
            <line x1={LEFT} x2={WIDTH - RIGHT} y1={y(share * end)} y2={y(share * end)} />
            <text x={LEFT - 6} y={y(share * end) + 4} text-anchor="end">
              {format(share * end)}
            </text>
          </g>
        ))}
        {limit !== undefined && (
          <g class="bound">
            <line x1={LEFT} x2={WIDTH - RIGHT} y1={y(limit)} y2={y(limit)} />
            <text x={LEFT + 4} y={y(limit) - 4}>
              limit {format(limit)}
            </text>
          </g>
        )}
        <text x={LEFT - 6} y={height - 4} text-anchor="end">
          at once
        </text>
        {levels.map(({ concurrency }, index) => (
          <text key={concurrency} x={x(index)} y={height - 4} text-anchor="middle">
            {concurrency}
          </text>
        ))}
        {series.map(({ name, tone, read }) => {
          const points = levels.flatMap((level, index) => {
            const value = read(level);
            return value === null ? [] : { level, value, cx: x(index), cy: y(value) };
          });
          return (
            <g key={name} class={`series ${tone}`}>
              <polyline points={points.map(({ cx, cy }) => `${cx},${cy}`).join(' ')} />
              {points.map(({ level, value, cx, cy }) => (
                <circle key={level} cx={cx} cy={cy} r={4}>
                  <title>{`${name} at ${level.concurrency}: ${format(value)}`}</title>
                </circle>
              ))}
            </g>
          );
        })}
      </svg>
    </figure>
  );
}
