import type { Baseline } from '../../core/baseline.ts';
import type { CallResult, Finding, Results, ScenarioResult } from '../../core/results.ts';

export interface Media {
  peaks?: Uint8Array;
  mp3?: Uint8Array;
}

/** A finding with the call that it is pinned on. */
export interface Moment {
  call: CallResult;
  finding: Finding;
}

function readTag<T>(id: string): T | undefined {
  const text = document.getElementById(id)?.textContent;
  return JSON.parse(text ?? 'null') ?? undefined;
}

function bytesOf(base64: string | undefined): Uint8Array | undefined {
  if (!base64) return undefined;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** All that the page holds of a run. */
export class RunData {
  readonly results = readTag<Results>('results')!;
  readonly baseline = readTag<Baseline>('baseline');
  /** Every failure, with those that failed a scenario first, and then all that is to be reviewed. */
  readonly moments: Moment[];
  private readonly scenarios = new Map(this.results.scenarios.map((scenario) => [scenario.id, scenario]));
  private readonly findings = new Map(this.results.calls.map((call) => [call.id, [...call.findings]]));

  constructor() {
    for (const finding of this.results.scenarios.flatMap(({ findings }) => findings)) {
      if (['regression', 'load', 'margin'].includes(finding.check))
        this.findings.get(finding.call)?.push(finding);
    }
    const isInFailed = (call: CallResult): number => Number(this.scenarioOf(call).verdict === 'fail');
    const all = this.results.calls
      .toSorted((a, b) => isInFailed(b) - isInFailed(a))
      .flatMap((call) => this.findingsOf(call).map((finding) => ({ call, finding })));
    this.moments = ['fail', 'review'].flatMap((verdict) =>
      all.filter(({ finding }) => finding.verdict === verdict),
    );
  }

  scenarioOf({ scenario }: CallResult): ScenarioResult {
    return this.scenarios.get(scenario)!;
  }

  /** A call's own findings, and those that its scenario pins on it. */
  findingsOf({ id }: CallResult): Finding[] {
    return this.findings.get(id)!;
  }

  lacksAudio({ id, recording }: CallResult): boolean {
    return recording !== null && !document.getElementById(`playback-${id}`);
  }

  /** Read only for the call on show. */
  mediaOf({ id }: CallResult): Media {
    return { peaks: bytesOf(readTag(`peaks-${id}`)), mp3: bytesOf(readTag(`playback-${id}`)) };
  }
}
