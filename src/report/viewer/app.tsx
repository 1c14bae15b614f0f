import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { CallResult, Finding, Results } from '../../core/results.ts';
import { plural } from '../../core/text.ts';
import { tally } from '../wording.ts';
import { Badge } from './badge.tsx';
import { CallList } from './call-list.tsx';
import { CallView } from './call-view.tsx';
import { failures, readMedia } from './data.ts';
import { Player } from './player.ts';

/** A moment is played from a little before it, so that it can be heard coming. */
const LEAD_IN_S = 1;

interface Selection {
  call: CallResult;
  finding?: Finding;
  /** Whether the user chose it. The page itself never starts the sound. */
  played: boolean;
}

export function App({ results }: { results: Results }): JSX.Element {
  const player = useMemo(() => new Player(), []);
  const moments = useMemo(() => failures(results), [results]);
  const firstUnpassed = results.calls.find(({ verdict }) => verdict !== 'pass') ?? results.calls[0]!;
  const [selection, select] = useState<Selection>({
    ...(moments[0] ?? { call: firstUnpassed }),
    played: false,
  });
  const { call, finding } = selection;
  const media = useMemo(() => readMedia(call.id), [call]);

  useLayoutEffect(() => {
    player.load(media?.audioUrl);
    player.seek((selection.finding?.at_s ?? 0) - LEAD_IN_S);
    if (selection.played) player.play();
  }, [player, media, selection]);

  useLayoutEffect(() => {
    const step = (by: 1 | -1): void => {
      const current = moments.findIndex((moment) => moment.finding === finding);
      const inCall = moments.findIndex((moment) => moment.call === call);
      const index = current < 0 ? Math.max(0, inCall) : current + (selection.played || by < 0 ? by : 0);
      const next = moments.at(index % moments.length);
      if (next) select({ ...next, played: true });
    };
    const onKey = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key.toLowerCase() === 'n') step(1);
      if (event.key.toLowerCase() === 'p') step(-1);
      if (event.key !== ' ' || (event.target as Element).matches('audio, button:focus-visible')) return;
      event.preventDefault();
      player.toggle();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [player, moments, selection, call, finding]);

  return (
    <>
      <header>
        <Badge verdict={results.verdict} />
        <h1>{tally(results)}</h1>
        <span class="dim">
          {plural(results.calls.length, 'call')} · run {results.run_id}
          {results.baseline && ` · against the baseline ${results.baseline}`}
        </span>
        <span class="dim keys">
          <kbd>N</kbd> next failure <kbd>P</kbd> previous <kbd>Space</kbd> play
        </span>
      </header>
      {!results.complete && <p class="notice">This run did not finish.</p>}
      {results.notices.map((notice) => (
        <p class="notice" key={notice}>
          {notice}
        </p>
      ))}
      <div class="columns">
        <CallView
          results={results}
          call={call}
          media={media}
          player={player}
          selected={finding}
          onFinding={(chosen) => select({ call, finding: chosen, played: true })}
        />
        <CallList
          results={results}
          selected={call}
          onSelect={(chosen) => select({ call: chosen, played: false })}
        />
      </div>
    </>
  );
}
