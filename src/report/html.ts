import { readFile } from 'node:fs/promises';
import type { Baseline } from '../core/baseline.ts';
import type { CallResult, Results, Verdict } from '../core/results.ts';
import { packagePath } from '../package.ts';

/** A larger page is slow to open and hard to send, and the WAV files are there beside it. */
const PAGE_BYTES = 39e6;
/** However many calls' results there are, this much is left to hear. */
const LEAST_MEDIA_BYTES = 20e6;
const BASE64_GROWTH = 4 / 3;
const HEARD_FIRST: Verdict[] = ['fail', 'review', 'not_run', 'pass'];

export type MediaKind = 'peaks' | 'playback';

export interface MediaSource {
  /** `undefined` if the call has none. */
  sizeOf(callId: string, kind: MediaKind): Promise<number | undefined>;
  read(callId: string, kind: MediaKind): Promise<Buffer>;
}

/** JSON with no "<" cannot end its tag, whatever an agent said. */
function inertTag(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
}

/** A call that its scenario's regression is pinned on is a failing one too. Each scenario gets one heard before any gets two. */
function gravestFirst({ calls, scenarios }: Results): CallResult[] {
  const failures = scenarios.flatMap(({ findings }) => findings.filter(({ verdict }) => verdict === 'fail'));
  const pinned = new Set(failures.map(({ call }) => call));
  const rankOf = ({ id, verdict }: CallResult): number =>
    pinned.has(id) ? -1 : HEARD_FIRST.indexOf(verdict);
  return calls.toSorted((a, b) => rankOf(a) - rankOf(b) || a.trial - b.trial);
}

async function* mediaTags(results: Results, media: MediaSource, roomBytes: number): AsyncGenerator<string> {
  let leftBytes = roomBytes;
  for (const { id } of gravestFirst(results)) {
    for (const kind of ['peaks', 'playback'] as const) {
      const size = await media.sizeOf(id, kind);
      if (size === undefined || size * BASE64_GROWTH > leftBytes) break;
      const tag = inertTag(`${kind}-${id}`, (await media.read(id, kind)).toString('base64'));
      leftBytes -= tag.length;
      yield tag;
    }
  }
}

/** The report as one page that needs no other file. It comes in pieces, so a large run is never all in memory. */
export async function* htmlReport(
  results: Results,
  baseline: Baseline | undefined,
  media: MediaSource,
): AsyncGenerator<string> {
  const viewer = await readFile(packagePath('dist', 'viewer', 'index.html'), 'utf8');
  const endOfBody = viewer.lastIndexOf('</body>');
  const opening =
    viewer.slice(0, endOfBody) + inertTag('results', results) + inertTag('baseline', baseline ?? null);
  yield opening;
  yield* mediaTags(results, media, Math.max(LEAST_MEDIA_BYTES, PAGE_BYTES - Buffer.byteLength(opening)));
  yield viewer.slice(endOfBody);
}
