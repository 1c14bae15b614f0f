import { findAgentSpeech } from '../analysis/hear.ts';
import type { CallEvent } from '../core/events.ts';
import type { Heard } from '../core/heard.ts';
import { writeAtomically } from '../files.ts';
import { encodeMedia } from '../report/media.ts';
import { sessionFor } from '../speech/onnx.ts';
import { speechProbabilities } from '../speech/silero.ts';
import { type CallInRun, RunFolder } from '../store/run-folder.ts';

export interface ListenTask extends CallInRun {
  events: CallEvent[];
  pauseS: number;
  vadPath: string;
}

export async function load(vadPath: string): Promise<void> {
  await sessionFor(vadPath);
}

export async function listen({ runPath, callId, events, pauseS, vadPath }: ListenTask): Promise<Heard> {
  const samples = await new RunFolder(runPath).recording(callId).read('agent');
  const probabilities = await speechProbabilities(vadPath, samples);
  return findAgentSpeech({ samples, probabilities, events, pauseS });
}

export async function writeMedia({ runPath, callId }: CallInRun): Promise<void> {
  const run = new RunFolder(runPath);
  const { peaks, mp3 } = await encodeMedia(run.recording(callId).pieces());
  await writeAtomically(run.callFile(callId, 'peaks'), peaks);
  await writeAtomically(run.callFile(callId, 'playback'), mp3);
}
