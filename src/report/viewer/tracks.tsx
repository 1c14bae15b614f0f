import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CallResult, DisturbanceResult, Finding } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { PEAK_S } from '../media-format.ts';
import { type Player, usePlayheadS } from './player.ts';

const MAX_COLUMNS = 1500;
const TICK_STEPS_S = [1, 2, 5, 10, 30, 60, 300, 900];
const MAX_TICKS = 10;
/** Pins closer than this share of the call would hide each other, so they are stacked. */
const PIN_SPACING = 0.025;

interface Props {
  call: CallResult;
  peaks: Uint8Array;
  player: Player;
  latencyLimitS: number | undefined;
  selected: Finding | undefined;
  onFinding(finding: Finding): void;
}

function place({ duration_s }: CallResult, startS: number, endS?: number): Record<string, string> {
  const left = `${(100 * startS) / duration_s}%`;
  return endS === undefined ? { left } : { left, width: `${(100 * (endS - startS)) / duration_s}%` };
}

function outline(peaks: Uint8Array, channel: number, durationS: number): string {
  const count = peaks.length / 2;
  const stride = Math.ceil(count / MAX_COLUMNS);
  const [top, bottom]: [string[], string[]] = [[], []];
  for (let first = 0; first < count; first += stride) {
    let peak = 2;
    for (let i = first; i < Math.min(count, first + stride); i++)
      peak = Math.max(peak, peaks[2 * i + channel]!);
    const x = ((1000 * (first + stride / 2) * PEAK_S) / durationS).toFixed(2);
    top.push(`${x},${-peak}`);
    bottom.push(`${x},${peak}`);
  }
  return [...top, ...bottom.reverse()].join(' ');
}

function Waveform({ call, peaks, side }: Props & { side: 'caller' | 'agent' }): JSX.Element {
  const points = useMemo(
    () => outline(peaks, side === 'caller' ? 0 : 1, call.duration_s),
    [call, peaks, side],
  );
  return (
    <div class={`lane wave ${side}`} data-label={side}>
      <svg
        viewBox="0 -270 1000 540"
        preserveAspectRatio="none"
        role="img"
        aria-label={`The ${side}'s waveform`}
      >
        <polygon points={points} />
      </svg>
    </div>
  );
}

function Playhead({ call, player }: Props): JSX.Element {
  return <div class="playhead" style={place(call, Math.min(usePlayheadS(player), call.duration_s))} />;
}

function Pins({ call, selected, onFinding }: Props): JSX.Element {
  const failures = call.findings.filter(({ verdict }) => verdict === 'fail');
  const rowOf = (index: number): number =>
    failures
      .slice(0, index)
      .filter(({ at_s }) => Math.abs(at_s - failures[index]!.at_s) < call.duration_s * PIN_SPACING).length;
  return (
    <div class="lane pins">
      {failures.map((finding, index) => (
        <button
          type="button"
          key={`${finding.check} ${finding.at_s}`}
          class="pin"
          style={{ ...place(call, finding.at_s), bottom: `${8 + 14 * rowOf(index)}px` }}
          title={finding.message}
          aria-label={`${finding.check} at ${formatSeconds(finding.at_s)}`}
          aria-current={finding === selected}
          onClick={() => onFinding(finding)}
        />
      ))}
    </div>
  );
}

function labelOf({ type, landed, outcome }: DisturbanceResult): string {
  const how = landed ? outcome : 'did not land';
  return (how ? `${type}: ${how}` : type).replaceAll('_', ' ');
}

/** A marker goes on the first row where its label has room. */
function chaosRows(call: CallResult): DisturbanceResult[][] {
  const rows: DisturbanceResult[][] = [];
  const endOf = ({ at_s, end_s }: DisturbanceResult): number =>
    Math.max(end_s!, at_s! + call.duration_s * 0.18);
  for (const disturbance of call.disturbances.filter(({ at_s }) => at_s !== null)) {
    const row = rows.find((placed) => endOf(placed.at(-1)!) <= disturbance.at_s!);
    if (row) row.push(disturbance);
    else rows.push([disturbance]);
  }
  return rows;
}

/** Both sides of a call and all that happened in it, on one time axis. */
export function Tracks(props: Props): JSX.Element {
  const { call, player, selected, latencyLimitS = Number.POSITIVE_INFINITY } = props;
  const stepS = TICK_STEPS_S.find((step) => call.duration_s / step <= MAX_TICKS) ?? call.duration_s;
  const ticksS = Array.from({ length: Math.ceil((0.97 * call.duration_s) / stepS) }, (_, i) => i * stepS);
  const seek = (event: PointerEvent): void => {
    if ((event.target as Element).matches('button')) return;
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    player.seek(((event.clientX - left) / width) * call.duration_s);
  };
  return (
    <div class="tracks" onPointerDown={seek}>
      {selected && (
        <div class={`span ${selected.verdict}`} style={place(call, selected.at_s, selected.end_s)} />
      )}
      <Pins {...props} />
      {chaosRows(call).map((row, index) => (
        <div class="lane" data-label={index === 0 ? 'chaos' : ''} key={`${row[0]!.id} ${row[0]!.at_s}`}>
          {row.map((disturbance) => (
            <div
              key={`${disturbance.id} ${disturbance.at_s}`}
              class={disturbance.landed ? 'marker' : 'marker missed'}
              style={place(call, disturbance.at_s!, disturbance.end_s!)}
            >
              {labelOf(disturbance)}
            </div>
          ))}
        </div>
      ))}
      <Waveform {...props} side="caller" />
      <Waveform {...props} side="agent" />
      <div class="lane" data-label="reply">
        {call.replies.map(({ at_s, latency_s, held_s }) => (
          <div
            key={at_s}
            class={latency_s > latencyLimitS ? 'latency over' : 'latency'}
            style={place(call, at_s + held_s, at_s + held_s + latency_s)}
          >
            {formatSeconds(latency_s)}
          </div>
        ))}
      </div>
      <div class="lane axis">
        {ticksS.map((tickS) => (
          <span key={tickS} style={place(call, tickS)}>
            {tickS} s
          </span>
        ))}
      </div>
      <Playhead {...props} />
    </div>
  );
}
