import { hear } from '../analysis/hear.ts';
import type { CallEvent } from '../core/events.ts';
import type { Heard } from '../core/heard.ts';
import { writeAtomically } from '../files.ts';
import { encodeMedia } from '../report/media.ts';
import { type Recognizer, recognize } from '../speech/recognizer.ts';
import { speechProbabilities } from '../speech/silero.ts';
import { yieldToCalls } from '../speech/workers/setup.ts';
import { RunFolder } from '../store/run-folder.ts';

yieldToCalls({ isAwaited: true });

export interface CallInRun {
  runPath: string;
  callId: string;
}

export interface ListenTask extends CallInRun {
  events: CallEvent[];
  pauseS: number;
  vadPath: string;
  /** Without it, no words are recognised. */
  recognizer?: Recognizer;
}

export async function listen({
  runPath,
  callId,
  events,
  pauseS,
  vadPath,
  recognizer,
}: ListenTask): Promise<Heard> {
  const agent = await new RunFolder(runPath).recording(callId).read('agent');
  return hear({
    samples: agent,
    probabilities: await speechProbabilities(vadPath, agent),
    events,
    pauseS,
    recognize: (speech) => (recognizer ? recognize(recognizer, speech) : ''),
  });
}

export async function writeMedia({ runPath, callId }: CallInRun): Promise<void> {
  const run = new RunFolder(runPath);
  const { peaks, mp3 } = await encodeMedia(run.recording(callId).pieces());
  await writeAtomically(run.callFile(callId, 'peaks'), peaks);
  await writeAtomically(run.callFile(callId, 'playback'), mp3);
}

export { loadRecognizer, transcribe } from '../speech/workers/recognizer.ts';
export { wordsIn } from './words-task.ts';
