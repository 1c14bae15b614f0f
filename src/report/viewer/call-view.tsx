import type { JSX } from 'preact';
import type { CallResult, Finding } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { causeLine, readings, replayArguments } from '../wording.ts';
import { Badge, CopyButton } from './controls.tsx';
import { Criteria } from './criteria.tsx';
import type { Media, RunData } from './data.ts';
import { type Cue, cueAt } from './place.ts';
import type { Player } from './player.ts';
import { Timeline } from './timeline.tsx';
import { Transcript } from './transcript.tsx';

interface Props {
  run: RunData;
  cue: Cue;
  media: Media;
  player: Player;
  link(): string;
  onCue(cue: Cue): void;
  /** Absent if there is no other finding to go to. */
  onStep?(by: 1 | -1): void;
}

function Banner({
  finding,
  onHear,
  onStep,
}: { finding: Finding; onHear?(): void } & Pick<Props, 'onStep'>): JSX.Element {
  return (
    <div class={`banner ${finding.verdict}`}>
      <p role="status">
        <b>{finding.check}</b> <span class="dim">at {formatSeconds(finding.at_s)}</span>
        <br />
        {finding.message} <span class="dim">{causeLine(finding)}</span>
      </p>
      <div class="tools">
        {onHear && (
          <button type="button" class="tool primary" onClick={onHear}>
            Hear it
          </button>
        )}
        {onStep && (
          <>
            <button type="button" class="tool" onClick={() => onStep(-1)}>
              Previous
            </button>
            <button type="button" class="tool" onClick={() => onStep(1)}>
              Next
            </button>
          </>
        )}
      </div>
    </div>
  );
}

function Readings({ call, run }: { call: CallResult; run: RunData }): JSX.Element {
  return (
    <dl>
      {readings({ metrics: call.metrics, limits: run.scenarioOf(call).limits }).map(
        ({ label, value, limit, over }) => (
          <div class="reading" key={label}>
            <dt>{label}</dt>
            <dd class={over ? 'fail' : ''}>{value}</dd>
            {limit && <dd class="dim">limit {limit}</dd>}
          </div>
        ),
      )}
    </dl>
  );
}

function Replay({ call, run }: { call: CallResult; run: RunData }): JSX.Element | null {
  const again = replayArguments(call, run.results.run_id);
  if (!again) return null;
  return (
    <>
      <h3>Replay</h3>
      <div class="command">
        <code>npx callback {again}</code>
        <CopyButton label="Copy command" text={() => `npx callback ${again}`} />
      </div>
    </>
  );
}

export function CallView({ run, cue, media, player, link, onCue, onStep }: Props): JSX.Element {
  const { call, finding: selected } = cue;
  const findings = run.findingsOf(call);
  const hear = (finding: Finding): void => onCue({ ...cueAt(call, finding), plays: true });
  const source =
    call.transport.name === 'recording'
      ? [call.agent]
      : [call.agent, call.transport.name, `seed ${call.seed}`];
  const latencyLimitS = run.scenarioOf(call).limits.response_latency_p95_s;
  return (
    <>
      <h2>
        <Badge verdict={call.verdict} /> {call.id} <span class="dim">{source.join(' · ')}</span>
      </h2>
      {call.reason && <p class="notice">{call.reason}</p>}
      {selected && <Banner finding={selected} onHear={media.mp3 && (() => hear(selected))} onStep={onStep} />}
      {run.lacksAudio(call) && (
        <p class="notice">This page has no audio for the call. It is in {call.recording}.</p>
      )}
      {call.recording && (
        <Timeline {...{ call, media, player, link, findings, selected, latencyLimitS }} onFinding={hear} />
      )}
      <div class="panes">
        <section>
          {findings.length > 0 && <h3>Findings</h3>}
          <div class="list">
            {findings.map((finding) => (
              <button
                type="button"
                key={finding}
                class={`row finding ${finding.verdict}`}
                aria-current={finding === selected}
                onClick={() => hear(finding)}
              >
                <time>{formatSeconds(finding.at_s)}</time>
                <span>
                  <b>
                    {finding.verdict === 'fail' ? finding.check : `${finding.check} (${finding.verdict})`}
                  </b>{' '}
                  {finding.message}
                </span>
              </button>
            ))}
          </div>
          <Criteria call={call} player={player} />
          <Readings call={call} run={run} />
          <Replay call={call} run={run} />
        </section>
        {(call.recording || call.not_applicable) && <Transcript call={call} player={player} />}
      </div>
    </>
  );
}
