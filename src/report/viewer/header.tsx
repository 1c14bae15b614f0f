import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { plural } from '../../core/text.ts';
import { AUDIO_LATER, tally } from '../wording.ts';
import { Badge, ThemeButton } from './controls.tsx';
import type { RunData } from './data.ts';

/** More would push the call off the first screen. The filter has them all. */
const MAX_CHIPS = 5;

interface Props {
  run: RunData;
  check: string;
  onCheck(check: string): void;
}

/** How many calls each check failed, in scenarios that failed. */
function brokenChecks({ results }: RunData): [check: string, callCount: number][] {
  const calls = new Map<string, Set<string>>();
  for (const { check, verdict, call } of results.scenarios.flatMap(({ findings }) => findings)) {
    if (verdict === 'fail') calls.set(check, (calls.get(check) ?? new Set()).add(call));
  }
  return [...calls].sort(([, a], [, b]) => b.size - a.size).map(([check, ids]) => [check, ids.size]);
}

function audioNotice(run: RunData): string[] {
  const silent = run.results.calls.filter((call) => run.lacksAudio(call));
  if (silent.length === 0 || run.results.notices.includes(AUDIO_LATER)) return [];
  const unpassed = silent.filter(({ verdict }) => verdict !== 'pass').length;
  const which = unpassed === 0 ? 'all of which passed' : `${unpassed} of which did not pass`;
  return [
    `To stay small, this page leaves out the audio of ${plural(silent.length, 'call')}, ${which}. Each has its call.wav in the run folder.`,
  ];
}

export function Header({ run, check, onCheck }: Props): JSX.Element {
  const { results } = run;
  const broken = useMemo(() => brokenChecks(run), [run]);
  const notices = useMemo(
    () => [
      ...(run.results.complete ? [] : ['This run did not finish.']),
      ...run.results.notices,
      ...audioNotice(run),
    ],
    [run],
  );
  return (
    <header>
      <div class="headline">
        <Badge verdict={results.verdict} />
        <h1>{tally(results)}</h1>
        <span class="dim">
          {plural(results.calls.length, 'call')} · run {results.run_id}
          {results.baseline && ` · against the baseline ${results.baseline}`}
        </span>
        <ThemeButton />
      </div>
      {broken.length > 0 && (
        <div class="broken">
          {broken.slice(0, MAX_CHIPS).map(([name, callCount]) => (
            <button
              type="button"
              key={name}
              class="chip fail"
              aria-pressed={name === check}
              onClick={() => onCheck(name === check ? '' : name)}
            >
              <b>{name}</b> {plural(callCount, 'call')}
            </button>
          ))}
          {broken.length > MAX_CHIPS && <span class="dim">and {broken.length - MAX_CHIPS} more</span>}
        </div>
      )}
      {notices.map((notice) => (
        <p class="notice" key={notice}>
          {notice}
        </p>
      ))}
    </header>
  );
}
