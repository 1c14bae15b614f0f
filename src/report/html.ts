import { readFile } from 'node:fs/promises';
import type { Results } from '../core/results.ts';
import { packagePath } from '../package.ts';

export interface CallMedia {
  id: string;
  peaks: Buffer;
  mp3?: Buffer;
}

/** JSON with no "<" cannot end its tag, whatever an agent said. */
function inertTag(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
}

/** The report as one page that needs no other file. It comes in pieces, so a large run is never all in memory. */
export async function* htmlReport(results: Results, media: AsyncIterable<CallMedia>): AsyncGenerator<string> {
  const viewer = await readFile(packagePath('dist', 'viewer', 'index.html'), 'utf8');
  const endOfBody = viewer.lastIndexOf('</body>');
  yield viewer.slice(0, endOfBody);
  yield inertTag('results', results);
  for await (const { id, peaks, mp3 } of media) {
    yield inertTag(`media-${id}`, { peaks: peaks.toString('base64'), mp3: mp3?.toString('base64') });
  }
  yield viewer.slice(endOfBody);
}
