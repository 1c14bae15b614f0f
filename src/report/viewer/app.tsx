import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Level } from '../../core/results.ts';
import { CallList } from './call-list.tsx';
import { CallView } from './call-view.tsx';
import type { RunData } from './data.ts';
import { Header } from './header.tsx';
import { HuntView } from './hunt-view.tsx';
import { useKeys } from './keys.ts';
import { LatencyView } from './latency-view.tsx';
import { LoadView } from './load-view.tsx';
import {
  type Cue,
  cueAt,
  cueFor,
  type Filters,
  firstCue,
  hashOf,
  lets,
  momentsUnder,
  placeIn,
  viewsOf,
} from './place.ts';
import { Player } from './player.ts';
import { ReviewList } from './review-list.tsx';

const SKIP_S = 2;

export function App({ run }: { run: RunData }): JSX.Element {
  const player = useMemo(() => new Player(), []);
  const [place, setPlace] = useState(() => placeIn(location.hash, run));
  const { view, filters, cue } = place;
  const { call } = cue;
  const calls = useMemo(() => run.results.calls.filter((one) => lets(filters, one, run)), [run, filters]);
  const moments = useMemo(() => momentsUnder(filters, run), [run, filters]);
  const reviews = moments.filter(({ finding }) => finding.verdict === 'review');
  const media = useMemo(() => run.mediaOf(call), [run, call]);

  useLayoutEffect(() => {
    player.onMove = () => {};
    player.load(media.mp3, cue.call.duration_s);
    player.seek(cue.atS);
    if (cue.plays) player.play(cue.untilS);
  }, [player, media, cue]);

  useLayoutEffect(() => {
    player.onMove = () => history.replaceState(null, '', hashOf(place, player.timeS));
    player.onMove();
    const follow = (): void => setPlace(placeIn(location.hash, run));
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, [player, place, run]);

  const show = (next: Cue): void => setPlace({ view: 'call', filters, cue: next });
  const listen = (clip: Cue): void => setPlace({ ...place, cue: clip });
  const filter = (next: Filters): void => {
    const stays = lets(next, call, run) && next.check === filters.check;
    setPlace({ view, filters: next, cue: stays ? cue : (firstCue(next, run) ?? cue) });
  };
  const showLevel = ({ scenarios, verdict }: Level): void => {
    const worst = run.results.scenarios.find((one) => scenarios.includes(one.id) && one.verdict === verdict)!;
    const only = { verdict: '', check: '', scenario: worst.id };
    setPlace({ view: 'call', filters: only, cue: firstCue(only, run)! });
  };
  const step = (by: 1 | -1): void => {
    const current = moments.findIndex((moment) => moment.finding === cue.finding);
    const inCall = moments.findIndex((moment) => moment.call === call);
    // The first press plays the finding that is already on show.
    const index = current < 0 ? Math.max(0, inCall) : current + (cue.plays || by < 0 ? by : 0);
    const next = moments.at(index % moments.length);
    if (next) show({ ...cueAt(next.call, next.finding), plays: true });
  };
  useKeys({
    n: () => step(1),
    p: () => step(-1),
    ' ': () => player.toggle(),
    arrowleft: () => player.seek(player.timeS - SKIP_S),
    arrowright: () => player.seek(player.timeS + SKIP_S),
  });

  const titles = {
    hunt: 'Hunt',
    load: 'Load',
    call: 'Call',
    review: `To review (${reviews.length})`,
    latency: 'Latency',
  };
  const link = (): string => new URL(hashOf(place, player.timeS), location.href).href;
  return (
    <>
      <Header
        run={run}
        onCheck={(check) => filter({ verdict: '', scenario: '', check })}
        check={filters.check}
      />
      <div class="columns">
        <main>
          <div class="tabs">
            {viewsOf(run).map((name) => (
              <button
                type="button"
                key={name}
                aria-current={name === view}
                onClick={() => setPlace({ ...place, view: name })}
              >
                {titles[name]}
              </button>
            ))}
            <span class="dim keys">
              <kbd>N</kbd> <kbd>P</kbd> failures <kbd>Space</kbd> play <kbd>←</kbd> <kbd>→</kbd> skip{' '}
              <kbd>+</kbd> <kbd>−</kbd> zoom
            </span>
          </div>
          {view === 'hunt' && <HuntView {...{ run, cue, player }} onListen={listen} onOpen={show} />}
          {view === 'load' && <LoadView load={run.results.load!} onOpen={showLevel} />}
          {view === 'call' && (
            <CallView
              key={call.id}
              {...{ run, cue, media, player, link }}
              onCue={show}
              onStep={moments.length > 1 ? step : undefined}
            />
          )}
          {view === 'review' && (
            <ReviewList {...{ run, reviews, cue, player }} onListen={listen} onOpen={show} />
          )}
          {view === 'latency' && <LatencyView run={run} calls={calls} onOpen={show} />}
        </main>
        <CallList
          {...{ run, calls, filters }}
          selected={call}
          onFilter={filter}
          onSelect={(chosen) => show(cueFor(chosen, filters, run))}
        />
      </div>
    </>
  );
}
