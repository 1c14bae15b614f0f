import type { JSX } from 'preact';
import { formatSeconds } from '../../core/text.ts';
import { Paged } from './controls.tsx';
import type { Moment, RunData } from './data.ts';
import { type Cue, cueAt } from './place.ts';
import { type Player, useFollowed } from './player.ts';

const PAGE_SIZE = 50;
/** A clip is heard with a little around it. */
const MARGIN_S = 0.4;

interface Props {
  run: RunData;
  reviews: Moment[];
  cue: Cue;
  player: Player;
  onListen(clip: Cue): void;
  onOpen(cue: Cue): void;
}

function clipOf({ call, finding }: Moment): Cue {
  return {
    call,
    finding,
    atS: Math.max(0, finding.at_s - MARGIN_S),
    untilS: finding.end_s + MARGIN_S,
    plays: true,
  };
}

export function ReviewList({ run, reviews, cue, player, onListen, onOpen }: Props): JSX.Element {
  const isPlaying = useFollowed(() => player.isPlaying, [player]);
  if (reviews.length === 0) return <p class="dim">There is nothing to review.</p>;
  const card = (moment: Moment): JSX.Element => {
    const { call, finding } = moment;
    const isOn = isPlaying && cue.finding === finding;
    return (
      <div class="banner review" key={finding}>
        <p>
          <b>{finding.check}</b>{' '}
          <span class="dim">
            in {call.id}, {formatSeconds(finding.at_s)} to {formatSeconds(finding.end_s)}
          </span>
          <br />
          {finding.message}
        </p>
        <div class="tools">
          <button
            type="button"
            class="tool primary"
            disabled={run.lacksAudio(call)}
            onClick={() => (isOn ? player.pause() : onListen(clipOf(moment)))}
          >
            {isOn ? 'Stop' : 'Play clip'}
          </button>
          <button type="button" class="tool" onClick={() => onOpen(cueAt(call, finding))}>
            Open call
          </button>
        </div>
      </div>
    );
  };
  return (
    <>
      <p class="dim">Callback could not settle these, so they fail nothing. Your ear can.</p>
      <Paged items={reviews} pageSize={PAGE_SIZE}>
        {(shown) => shown.map(card)}
      </Paged>
    </>
  );
}
