import type { JSX } from 'preact';
import { useCallback } from 'preact/hooks';
import type { CallResult, Finding, Results } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { causeLine, readings, replayArguments } from '../wording.ts';
import { Badge } from './badge.tsx';
import { findingsOf, type Media } from './data.ts';
import type { Player } from './player.ts';
import { Tracks } from './tracks.tsx';

interface Props {
  results: Results;
  call: CallResult;
  media: Media | undefined;
  player: Player;
  selected: Finding | undefined;
  onFinding(finding: Finding): void;
}

function Findings({ results, call, selected, onFinding }: Props): JSX.Element {
  return (
    <div>
      {findingsOf(results, call).map((finding) => (
        <button
          type="button"
          key={`${finding.at_s} ${finding.message}`}
          class={`row ${finding.verdict}`}
          aria-current={finding === selected}
          onClick={() => onFinding(finding)}
        >
          <time>{formatSeconds(finding.at_s)}</time>
          <b>{finding.check}</b>
          <span>
            {finding.message} <span class="dim">{causeLine(finding)}</span>
          </span>
        </button>
      ))}
    </div>
  );
}

function Transcript({ call, player }: Props): JSX.Element {
  const lines = [
    ...call.speech.caller.map((speech) => ({ ...speech, side: 'caller' })),
    ...call.speech.agent.map((speech) => ({ ...speech, side: 'agent', kind: 'turn' })),
  ].sort((a, b) => a.start_s - b.start_s);
  const playFrom = (timeS: number): void => {
    player.seek(timeS);
    player.play();
  };
  return (
    <div>
      {lines.map(({ start_s, side, kind, text }) => (
        <button
          type="button"
          key={`${side} ${start_s}`}
          class={`row ${side}`}
          onClick={() => playFrom(start_s)}
        >
          <time>{formatSeconds(start_s)}</time>
          <b>{kind === 'turn' ? side : `${side}, ${kind}`}</b>
          <span>{text || '(no words recognised)'}</span>
        </button>
      ))}
    </div>
  );
}

export function CallView(props: Props): JSX.Element {
  const { results, call, media, player } = props;
  const { limits } = results.scenarios.find(({ id }) => id === call.scenario)!;
  const holdPlayer = useCallback((holder: HTMLElement | null) => holder?.append(player.element), [player]);
  return (
    <main>
      <h2>
        <Badge verdict={call.verdict} /> {call.id}{' '}
        <span class="dim">
          {call.agent} · {call.transport.name} · seed {call.seed} · {call.duration_s.toFixed(1)} s
        </span>
      </h2>
      {call.reason && <p class="notice">{call.reason}</p>}
      {media && <Tracks {...props} peaks={media.peaks} latencyLimitS={limits.response_latency_p95_s} />}
      <div class="audio" hidden={!media?.audioUrl} ref={holdPlayer} />
      {call.recording && !media?.audioUrl && (
        <p class="dim">This page has no audio for the call. It is in {call.recording}.</p>
      )}
      <Findings {...props} />
      <dl>
        {readings({ metrics: call.metrics, limits }).map(({ label, value, limit, over }) => (
          <div class="reading" key={label}>
            <dt>{label}</dt>
            <dd class={over ? 'over' : ''}>{value}</dd>
            {limit && <dd class="dim">limit {limit}</dd>}
          </div>
        ))}
      </dl>
      {call.recording && (
        <>
          <h3>Transcript</h3>
          <Transcript {...props} />
          <h3>Replay</h3>
          <code>callback {replayArguments(call, results.run_id)}</code>
        </>
      )}
    </main>
  );
}
