import { suspectSpeech } from '../analysis/suspects.ts';
import type { CallRecord } from '../core/heard.ts';
import type { CallResult } from '../core/results.ts';
import { AUDIO_LATER } from '../report/wording.ts';
import type { Ledger } from './ledger.ts';
import type { Recordings } from './recordings.ts';
import type { OpenRun } from './run-record.ts';

/** Judges a call, with the words around what is suspected in it. New words can raise new doubts, so it repeats. */
export async function judgeWithWords(
  record: CallRecord,
  run: OpenRun,
  recordings: Recordings,
): Promise<CallResult> {
  const { result, timeline } = run.ledger.verdictSoFar(record);
  const fuller = await recordings.withWords(
    run.folder,
    record,
    timeline ? suspectSpeech(timeline, result) : [],
  );
  if (fuller.heard !== record.heard) return judgeWithWords(fuller, run, recordings);
  await run.folder.writeHeard(record.plan.id, record.heard);
  return result;
}

/** Once all the calls are in, transcribes whatever a verdict may still hang on, in its own call or another. */
export async function hearSuspects(run: OpenRun, recordings: Recordings): Promise<void> {
  const { ledger, folder } = run;
  const changes = ledger.suspects().map(async ({ record, spans }) => {
    const fuller = await recordings.withWords(folder, record, spans);
    if (fuller.heard === record.heard) return false;
    ledger.add(fuller);
    await folder.writeHeard(record.plan.id, fuller.heard);
    return true;
  });
  if ((await Promise.all(changes)).includes(true)) await hearSuspects(run, recordings);
}

function callsToHear(ledger: Ledger): Set<string> {
  const { calls, scenarios } = ledger.results(false);
  const findings = scenarios
    .flatMap((scenario) => scenario.findings)
    .filter(({ verdict }) => verdict !== 'note');
  return new Set([
    ...calls.filter(({ verdict }) => verdict !== 'pass').map(({ id }) => id),
    ...findings.map(({ call }) => call),
  ]);
}

/** Gives report audio to every call that did not simply pass, and says if others have none. */
export async function encodeFindings(run: OpenRun, recordings: Recordings): Promise<void> {
  const { ledger, folder } = run;
  await Promise.all([...callsToHear(ledger)].map((id) => recordings.ensureMedia(folder, id)));
  noteMissingAudio(run);
}

export function noteMissingAudio({ ledger, folder }: OpenRun): void {
  if (ledger.results(false).calls.some(({ id, recording }) => recording && !folder.has(id, 'playback')))
    ledger.notice(AUDIO_LATER);
}
