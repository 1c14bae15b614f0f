import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { CallResult, Finding } from '../../core/results.ts';
import { SIDES, type Side } from '../../core/sides.ts';
import { CopyButton } from './controls.tsx';
import type { Media } from './data.ts';
import { useKeys } from './keys.ts';
import { Axis, ChaosLanes, clock, Pins, placed, ReplyLane } from './lanes.tsx';
import { type Player, useFollowed } from './player.ts';
import { Waveform } from './waveform.tsx';
import { useZoom, type Zoom } from './zoom.ts';

const ZOOM_STEP = 2;

interface Props {
  call: CallResult;
  media: Media;
  player: Player;
  findings: Finding[];
  selected: Finding | undefined;
  latencyLimitS: number | undefined;
  link(): string;
  onFinding(finding: Finding): void;
}

function Playhead({ player, zoom }: { player: Player; zoom: Zoom }): JSX.Element {
  const timeS = useFollowed(() => player.timeS, [player]);
  // Only when it moves, so that a user can scroll away from it at rest.
  useLayoutEffect(() => zoom.bringIntoView(timeS), [timeS]);
  return <div class="playhead" style={placed(zoom, timeS)} />;
}

function Transport({ call, media, player }: Props): JSX.Element {
  const isPlaying = useFollowed(() => player.isPlaying, [player]);
  const time = useFollowed(() => clock(player.timeS, 2), [player]);
  return (
    <>
      <button type="button" class="tool play" disabled={!media.mp3} onClick={() => player.toggle()}>
        {isPlaying ? 'Pause' : 'Play'}
      </button>
      <span class="clock">
        {time} <span class="dim">/ {clock(call.duration_s, 2)}</span>
      </span>
    </>
  );
}

function MuteButton({ player, side }: { player: Player; side: Side }): JSX.Element {
  const isMuted = useFollowed(() => player.muted[side], [player, side]);
  return (
    <button
      type="button"
      class={`tool ${side}`}
      aria-pressed={isMuted}
      onClick={() => player.toggleMute(side)}
    >
      Mute {side}
    </button>
  );
}

/** Both sides of a call and all that happened in it, on one time axis. */
export function Timeline(props: Props): JSX.Element {
  const { call, media, player, findings, selected, latencyLimitS, link, onFinding } = props;
  const zoom = useZoom(call.duration_s);
  const zoomIn = (): void => zoom.zoomBy(ZOOM_STEP, player.timeS);
  const zoomOut = (): void => zoom.zoomBy(1 / ZOOM_STEP, player.timeS);
  useKeys({ '+': zoomIn, '=': zoomIn, '-': zoomOut });
  const seek = (event: MouseEvent): void => {
    if (!(event.target as Element).matches('button')) player.seek(zoom.timeAt(event.clientX));
  };
  return (
    <div class="timeline">
      <div class="tools">
        <Transport {...props} />
        {SIDES.map((side) => (
          <MuteButton key={side} player={player} side={side} />
        ))}
        <button
          type="button"
          class="tool"
          aria-label="Zoom out"
          disabled={zoom.factor <= 1}
          onClick={zoomOut}
        >
          −
        </button>
        <button
          type="button"
          class="tool"
          aria-label="Zoom in"
          disabled={zoom.factor >= zoom.mostFactor}
          onClick={zoomIn}
        >
          +
        </button>
        <CopyButton label="Copy link" text={link} />
      </div>
      <div class="scroller" ref={zoom.scroller}>
        {/* biome-ignore lint/a11y: the arrow keys seek too, from anywhere on the page */}
        <div class="tracks" style={{ width: `${100 * zoom.factor}%` }} onClick={seek}>
          {selected && (
            <div class={`span ${selected.verdict}`} style={placed(zoom, selected.at_s, selected.end_s)} />
          )}
          <Pins scale={zoom} {...{ findings, selected, onFinding }} />
          <ChaosLanes scale={zoom} call={call} />
          {SIDES.map((side) => (
            <Waveform key={side} scale={zoom} peaks={media.peaks} {...{ call, side, player }} />
          ))}
          <ReplyLane scale={zoom} call={call} limitS={latencyLimitS} />
          <Axis scale={zoom} />
          <Playhead player={player} zoom={zoom} />
        </div>
      </div>
    </div>
  );
}
