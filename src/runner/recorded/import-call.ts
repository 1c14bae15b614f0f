import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { judgeAlone } from '../../analysis/judge.ts';
import { encodeWav } from '../../audio/wav.ts';
import { CallbackError, type Problem } from '../../core/errors.ts';
import { writeAtomically } from '../../files.ts';
import { type Recreation, recreate } from '../../scenario/from-recording.ts';
import { refuseProblems } from '../../scenario/open-project.ts';
import { loadScenarios } from '../../scenario/scenarios.ts';
import { asYaml } from '../../scenario/write-yaml.ts';
import { RunFolder } from '../../store/run-folder.ts';
import { Recordings } from '../recordings.ts';
import type { RunOptions } from '../run-options.ts';
import { blankPlan, limitsFor } from './analyze.ts';
import type { FoundCall } from './find-calls.ts';
import { Listener } from './listener.ts';

/** Room for a soft edge. The clip is trimmed again when it is played. */
const CLIP_MARGIN_S = 0.02;

export interface ImportRequest {
  /** The scenario file to write. Its clips go in a folder of the same name. */
  file: string;
  keepsAudio: boolean;
  language: string;
  agent?: string;
}

export interface ImportedCall extends Pick<Recreation, 'lineCount' | 'eventCount' | 'leftOutS'> {
  file: string;
  /** The folder of the caller's clips, if they were kept. */
  clipFolder?: string;
}

async function write(
  call: FoundCall,
  request: ImportRequest,
  scratch: RunFolder,
  options: RunOptions,
): Promise<ImportedCall> {
  const { project, signal, observer } = options;
  const { file, keepsAudio, language, agent } = request;
  const analysis = { language, hearsWords: true };
  const blank = blankPlan(call, analysis, limitsFor({}, project), project.config);
  const recordings = new Recordings({ env: project.env, signal, onDownload: observer.download });
  const listener = new Listener(scratch, recordings, { ...analysis, callCount: 1, processCount: 1 });
  const record = await listener.listen(blank, call.source).finally(() => recordings.close());
  signal.throwIfAborted();
  const { timeline, result } = judgeAlone(record);
  if (!timeline) throw new CallbackError(result.reason!);

  const { dir, name } = parse(file);
  const { scenario, clips, ...counts } = recreate(timeline, keepsAudio ? name : undefined);
  if (counts.lineCount === 0)
    throw new CallbackError(
      `The caller takes no turn in ${call.path}, so there is no script to write.`,
      'Check --agent-channel.',
    );
  for (const [path, { start_s, end_s }] of clips) {
    const span = { start_s: Math.max(0, start_s - CLIP_MARGIN_S), end_s: end_s + CLIP_MARGIN_S };
    await writeAtomically(join(dir, path), encodeWav(await scratch.recording(blank.id).read('caller', span)));
  }
  await writeAtomically(file, asYaml({ agent, ...scenario }));
  return { file, clipFolder: keepsAudio ? join(dir, name) : undefined, ...counts };
}

/** Writes a scenario from a recorded call. It never writes over anything. */
export async function importRecording(
  call: FoundCall,
  request: ImportRequest,
  options: RunOptions,
): Promise<ImportedCall> {
  const { dir, name } = parse(request.file);
  const taken = [request.file, ...(request.keepsAudio ? [join(dir, name)] : [])].find((path) =>
    existsSync(path),
  );
  if (taken)
    throw new CallbackError(`${taken} is already there.`, 'Remove it, or name another file with --out.');
  const scratch = await mkdtemp(join(tmpdir(), 'callback-'));
  const imported = await write(call, request, new RunFolder(scratch), options).finally(() =>
    rm(scratch, { recursive: true }),
  );
  // A very long call can be past a scenario's limits, and the messages say where to cut.
  const problems: Problem[] = [];
  loadScenarios([request.file], options.project, problems);
  refuseProblems(problems);
  return imported;
}
