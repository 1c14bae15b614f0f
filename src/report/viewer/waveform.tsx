import type { JSX } from 'preact';
import type { CallResult } from '../../core/results.ts';
import { SIDES, type Side } from '../../core/sides.ts';
import { PEAK_S } from '../media-format.ts';
import { placed } from './lanes.tsx';
import { type Player, useFollowed } from './player.ts';
import type { Scale } from './zoom.ts';

const LEAST_PEAK = 2;

interface Props {
  call: CallResult;
  side: Side;
  peaks: Uint8Array | undefined;
  player: Player;
  scale: Scale;
}

/** Only what is in sight is drawn, with at most one column for each pixel. */
function Outline({ peaks, side, scale }: Props & { peaks: Uint8Array }): JSX.Element {
  const stride = Math.max(1, Math.round(1 / (scale.pxPerS * PEAK_S)));
  const first = stride * Math.floor(scale.view.start_s / PEAK_S / stride);
  const end = Math.min(peaks.length / 2, Math.ceil(scale.view.end_s / PEAK_S) + stride);
  const channel = SIDES.indexOf(side);
  const [top, bottom]: [string[], string[]] = [[], []];
  for (let from = first; from < end; from += stride) {
    let peak = LEAST_PEAK;
    for (let bin = from; bin < Math.min(end, from + stride); bin++)
      peak = Math.max(peak, peaks[2 * bin + channel]!);
    const x = from - first + stride / 2;
    top.push(`${x},${-peak}`);
    bottom.push(`${x},${peak}`);
  }
  return (
    <svg
      viewBox={`0 -270 ${Math.max(1, end - first)} 540`}
      preserveAspectRatio="none"
      style={placed(scale, first * PEAK_S, end * PEAK_S)}
      role="img"
      aria-label={`The ${side}'s waveform`}
    >
      <polygon points={[...top, ...bottom.reverse()].join(' ')} />
    </svg>
  );
}

/** A call whose waveform was left out still shows when each side spoke. */
export function Waveform(props: Props): JSX.Element {
  const { call, side, peaks, player, scale } = props;
  const isMuted = useFollowed(() => player.muted[side], [player, side]);
  return (
    <div class={`lane wave ${side}${isMuted ? ' muted' : ''}`}>
      <span class="name">{side}</span>
      {peaks ? (
        <Outline {...props} peaks={peaks} />
      ) : (
        call.speech[side].map(({ start_s, end_s }) => (
          <div key={start_s} class="speech" style={placed(scale, start_s, end_s)} />
        ))
      )}
    </div>
  );
}
