import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Shot } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { describeBug } from '../hunt-wording.ts';
import { Badge } from './controls.tsx';
import type { RunData } from './data.ts';
import { HuntMap } from './hunt-map.tsx';
import { MarginRow } from './margin-list.tsx';
import { type Cue, cueAt, LEAD_IN_S } from './place.ts';
import { type Player, useFollowed } from './player.ts';

/** Long enough to hear what the agent made of a sound. */
const REACTION_S = 6;

interface Props {
  run: RunData;
  cue: Cue;
  player: Player;
  onListen(clip: Cue): void;
  onOpen(cue: Cue): void;
}

function clipOf({ call: id, at_s, failed }: Shot, run: RunData): Cue {
  const call = run.results.calls.find((one) => one.id === id)!;
  const finding = call.findings.find(({ check, end_s }) => check === failed && end_s >= at_s);
  const untilS = Math.max(at_s + REACTION_S, (finding?.end_s ?? 0) + LEAD_IN_S);
  return { call, finding, atS: Math.max(0, at_s - LEAD_IN_S), untilS, plays: true };
}

export function HuntView({ run, cue, player, onListen, onOpen }: Props): JSX.Element {
  const { hunt, scenarios, calls } = run.results;
  const [playing, setPlaying] = useState<Shot>();
  const isPlaying = useFollowed(() => player.isPlaying, [player]);
  const onPlay = (shot: Shot): void => {
    setPlaying(shot);
    onListen(clipOf(shot, run));
  };
  const openBug = (id: string): void => {
    const [finding] = scenarios.find((scenario) => scenario.id === id)!.findings;
    onOpen(cueAt(calls.find((call) => call.id === finding!.call)!, finding));
  };
  return (
    <>
      {scenarios
        .filter(({ id, reason }) => reason && !id.startsWith('margin-'))
        .map(({ id, verdict, reason }) => (
          <p class="notice" key={id}>
            <Badge verdict={verdict} /> {reason}
          </p>
        ))}
      {hunt!.bugs.map((bug) => (
        <div class="banner fail" key={bug.id}>
          <p>
            <b>{bug.check}</b> <code>{bug.file}</code>
            <br />
            {describeBug(bug)}
          </p>
          <button type="button" class="tool" onClick={() => openBug(bug.id)}>
            Open call
          </button>
        </div>
      ))}
      <div class="tools now-playing" aria-live="polite">
        {playing ? (
          <>
            <button
              type="button"
              class="tool"
              disabled={run.lacksAudio(cue.call)}
              onClick={() => (isPlaying ? player.pause() : onPlay(playing))}
            >
              {isPlaying ? 'Stop' : 'Play'}
            </button>
            <button
              type="button"
              class="tool"
              onClick={() => onOpen({ ...cue, plays: false, untilS: undefined })}
            >
              Open call
            </button>
            <span>
              {playing.type} at {formatSeconds(playing.at_s)} in {playing.call}. {cue.finding?.message}
            </span>
          </>
        ) : (
          <span class="dim">
            Click a cell to hear it. A tall red one failed, and a short green one passed.
          </span>
        )}
      </div>
      {hunt!.margins.map((margin) => (
        <MarginRow key={margin.name} {...{ margin, playing, onPlay }} />
      ))}
      {hunt!.kind === 'search' && <HuntMap hunt={hunt!} {...{ playing, onPlay }} />}
    </>
  );
}
