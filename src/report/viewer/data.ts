import type { CallResult, Finding, Results } from '../../core/results.ts';

export interface Media {
  peaks: Uint8Array;
  audioUrl?: string;
}

/** A finding with the call that it is pinned on. */
export interface Moment {
  call: CallResult;
  finding: Finding;
}

function readTag<T>(id: string): T | undefined {
  const text = document.getElementById(id)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

export function readResults(): Results {
  return readTag('results')!;
}

/** Read only for the call on show. */
export function readMedia(callId: string): Media | undefined {
  const media = readTag<{ peaks: string; mp3?: string }>(`media-${callId}`);
  if (!media) return undefined;
  const peaks = Uint8Array.from(atob(media.peaks), (character) => character.charCodeAt(0));
  return { peaks, audioUrl: media.mp3 && `data:audio/mpeg;base64,${media.mp3}` };
}

/** A call's own findings, and those that its scenario pins on it. */
export function findingsOf({ scenarios }: Results, call: CallResult): Finding[] {
  const pinned = scenarios.find(({ id }) => id === call.scenario)?.findings ?? [];
  return [
    ...call.findings,
    ...pinned.filter((finding) => finding.check === 'regression' && finding.call === call.id),
  ];
}

/** Every failure, with those that failed a scenario first, and then all that is to be reviewed. */
export function failures(results: Results): Moment[] {
  const failed = new Set(results.scenarios.filter(({ verdict }) => verdict === 'fail').map(({ id }) => id));
  const moments = results.calls
    .toSorted((a, b) => Number(failed.has(b.scenario)) - Number(failed.has(a.scenario)))
    .flatMap((call) => findingsOf(results, call).map((finding) => ({ call, finding })));
  return ['fail', 'review'].flatMap((verdict) =>
    moments.filter(({ finding }) => finding.verdict === verdict),
  );
}
