import { readFile, stat } from 'node:fs/promises';
import type { Results } from '../core/results.ts';
import { writeAtomically } from '../files.ts';
import { htmlReport, type MediaSource } from '../report/html.ts';
import { markdownSummary } from '../report/markdown.ts';
import type { RunFolder } from '../store/run-folder.ts';

function mediaOf(run: RunFolder): MediaSource {
  return {
    sizeOf: async (id, kind) => (run.has(id, kind) ? (await stat(run.callFile(id, kind))).size : undefined),
    read: (id, kind) => readFile(run.callFile(id, kind)),
  };
}

/** Writes the smaller files first, as CI needs them most and the disk may be filling up. */
export async function writeReports(run: RunFolder, results: Results): Promise<void> {
  // Its library is slow to load, and a run should dial first.
  const { junitReport } = await import('../report/junit.ts');
  await writeAtomically(run.file('junit'), junitReport(results));
  await writeAtomically(run.file('summary'), markdownSummary(results));
  await writeAtomically(run.file('report'), htmlReport(results, await run.readYardstick(), mediaOf(run)));
}
