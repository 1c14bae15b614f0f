import type { JSX } from 'preact';
import type { Hunt, Shot } from '../../core/results.ts';
import { formatSeconds, plural } from '../../core/text.ts';

const CELL_S = 0.1;
/** Shorter turns are drawn to this scale, so that their cells look alike. */
const LEAST_WIDTH_S = 8;
const MOST_LABELS = 16;

interface Props {
  hunt: Hunt;
  playing?: Shot;
  onPlay(shot: Shot): void;
}

function groupBy<Key>(shots: readonly Shot[], keyOf: (shot: Shot) => Key): [Key, Shot[]][] {
  return [...Map.groupBy(shots, keyOf)];
}

/** It plays its first failure, or else its first call. */
function Cell({
  shots,
  place,
  style,
  playing,
  onPlay,
}: Omit<Props, 'hunt'> & { shots: Shot[]; place: string; style?: Record<string, string> }) {
  const failures = shots.filter(({ failed }) => failed);
  const shown = failures[0] ?? shots[0]!;
  const outcome = shown.failed ? `failed ${shown.failed} in ${failures.length} of` : 'passed in';
  const label = `${shown.type} ${place}: ${outcome} ${plural(shots.length, 'call')}`;
  return (
    <button
      type="button"
      class={`cell ${shown.failed ? 'fail' : 'pass'}`}
      style={style}
      title={label}
      aria-label={label}
      aria-current={shown === playing}
      onClick={() => onPlay(shown)}
    />
  );
}

function TurnMap({ hunt, index, ...player }: Props & { index: number }): JSX.Element {
  const { line, length_s, speech } = hunt.turns[index]!;
  const widthS = Math.max(LEAST_WIDTH_S, length_s + CELL_S);
  const across = (fromS: number, lengthS: number) => ({
    left: `${(100 * fromS) / widthS}%`,
    width: `${(100 * lengthS) / widthS}%`,
  });
  const own = hunt.shots.filter(({ turn }) => turn === index);
  const stepS = Math.ceil(widthS / MOST_LABELS);
  return (
    <figure class="turn-map">
      <figcaption>{line === null ? 'After the call connects' : `After "${line}"`}</figcaption>
      <span class="dim">agent</span>
      <div class="strip">
        {speech.map(({ start_s, end_s }) => (
          <i key={start_s} style={across(start_s, Math.min(end_s, widthS) - start_s)} />
        ))}
      </div>
      {groupBy(own, ({ type }) => type)
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([type, shots]) => [
          <span class="dim" key={type}>
            {type}
          </span>,
          <div class="strip cells" key={`${type} cells`}>
            {groupBy(shots, ({ turn_s }) => Math.floor(turn_s! / CELL_S))
              .sort(([a], [b]) => a - b)
              .map(([cell, inCell]) => (
                <Cell
                  key={cell}
                  {...player}
                  shots={inCell}
                  place={`at ${formatSeconds(cell * CELL_S)}`}
                  style={across(cell * CELL_S, CELL_S)}
                />
              ))}
          </div>,
        ])}
      <span />
      <div class="strip dim">
        {Array.from({ length: Math.ceil(length_s / stepS) }, (_, i) => (
          <span key={i} style={{ left: across(i * stepS, 0).left }}>
            {i * stepS} s
          </span>
        ))}
      </div>
    </figure>
  );
}

/** The outcome of each kind of disturbance at each moment. */
export function HuntMap({ hunt, ...player }: Props): JSX.Element {
  const conditions = groupBy(
    hunt.shots.filter(({ turn }) => turn === undefined),
    ({ type }) => type,
  );
  return (
    <>
      {hunt.turns.map(
        ({ length_s }, index) => length_s > 0 && <TurnMap key={index} {...{ hunt, index, ...player }} />,
      )}
      {conditions.length > 0 && (
        <figure class="turn-map">
          <figcaption>On a line, or through the whole call</figcaption>
          {conditions.map(([type, shots]) => [
            <span class="dim" key={type}>
              {type}
            </span>,
            <div class="cells" key={`${type} cells`}>
              {shots.map((shot) => (
                <Cell key={shot} {...player} shots={[shot]} place={`in ${shot.call}`} />
              ))}
            </div>,
          ])}
        </figure>
      )}
    </>
  );
}
