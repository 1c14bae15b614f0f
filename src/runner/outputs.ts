import { readFile, stat } from 'node:fs/promises';
import type { Results } from '../core/results.ts';
import { writeAtomically } from '../files.ts';
import { type CallMedia, htmlReport } from '../report/html.ts';
import { junitReport } from '../report/junit.ts';
import { markdownSummary } from '../report/markdown.ts';
import type { RunFolder } from '../store/run-folder.ts';

/** About five hours of calls. A larger page is slow to open, and the WAV files are there beside it. */
const AUDIO_BUDGET_BYTES = 100e6;

async function* mediaOf(run: RunFolder, { calls }: Results): AsyncGenerator<CallMedia> {
  const passingLast = calls.toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'));
  let audioBytes = 0;
  for (const { id } of passingLast.filter(
    (call) => run.has(call.id, 'playback') && run.has(call.id, 'peaks'),
  )) {
    audioBytes += (await stat(run.callFile(id, 'playback'))).size;
    const mp3 = audioBytes <= AUDIO_BUDGET_BYTES ? await readFile(run.callFile(id, 'playback')) : undefined;
    yield { id, peaks: await readFile(run.callFile(id, 'peaks')), mp3 };
  }
}

/** Writes the smaller files first, as CI needs them most and the disk may be filling up. */
export async function writeReports(run: RunFolder, results: Results): Promise<void> {
  await writeAtomically(run.file('junit'), junitReport(results));
  await writeAtomically(run.file('summary'), markdownSummary(results));
  await writeAtomically(run.file('report'), htmlReport(results, mediaOf(run, results)));
}
