import type { JSX } from 'preact';
import { MARGINS } from '../../core/margins.ts';
import type { Margin, Shot } from '../../core/results.ts';
import { describeBounds, describeMargin } from '../hunt-wording.ts';
import { Badge } from './controls.tsx';

interface Props {
  margin: Margin;
  playing?: Shot;
  onPlay(shot: Shot): void;
}

/** One margin, on a scale from easy to hard, with a cell for each call. */
export function MarginRow({ margin, playing, onPlay }: Props): JSX.Element {
  const { name, range, limit, tries, verdict, reason } = margin;
  const { label, mild, harsh, format } = MARGINS[name];
  const percentAt = (value: number): number => (100 * (value - mild)) / (harsh - mild);
  const ends = [range.low ?? Math.min(mild, harsh), range.high ?? Math.max(mild, harsh)].map(percentAt);
  const band = { left: `${Math.min(...ends)}%`, right: `${100 - Math.max(...ends)}%` };
  const row = (held: boolean, title: string): JSX.Element[] => [
    <span class="dim" key={title}>
      {title}
    </span>,
    <div class="strip cells" key={`${title} cells`}>
      <i style={band} />
      {limit !== undefined && <b style={{ left: `${percentAt(limit)}%` }} title="Its limit" />}
      {tries
        .filter((one) => one.held === held)
        .map(({ call, value, at_s }) => (
          <button
            type="button"
            key={call}
            class={`cell ${held ? 'pass' : 'fail'}`}
            style={{ left: `${percentAt(value)}%` }}
            title={`${format(value)}: ${title}`}
            aria-label={`${name} of ${format(value)}: ${title}`}
            aria-current={call === playing?.call}
            onClick={() => onPlay({ call, at_s, type: `${name} of ${format(value)}` })}
          />
        ))}
    </div>,
  ];
  return (
    <figure class="turn-map margin">
      <figcaption>
        <Badge verdict={verdict} /> {label}: <b>{describeMargin(margin)}</b>{' '}
        <span class="dim">{describeBounds(margin)}</span> {reason}
      </figcaption>
      {verdict !== 'not_run' && (
        <>
          {row(true, 'coped')}
          {row(false, 'gave way')}
          <span />
          <div class="ends dim">
            <span>{format(mild)}</span>
            <span>{format(harsh)}</span>
          </div>
        </>
      )}
    </figure>
  );
}
