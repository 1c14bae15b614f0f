import { type Part, splitAtPauses } from '../../analysis/recorded/parts.ts';
import { findSides } from '../../analysis/recorded/sides.ts';
import { CallbackError } from '../../core/errors.ts';
import type { Span } from '../../core/spans.ts';
import { toSamples, toSeconds } from '../../core/time.ts';
import { speechProbabilities } from '../../speech/silero.ts';
import { type CallInRun, RunFolder } from '../../store/run-folder.ts';
import { type CallSource, stereoOf } from '../../store/two-sides.ts';

const MAX_HOURS = 4;

export interface PartTask extends CallInRun {
  span: Span;
  pauseS: number;
  vadPath: string;
}

async function convert(source: CallSource, run: RunFolder, callId: string): Promise<void> {
  const writer = run.startCall(callId, () => {});
  try {
    let sampleCount = 0;
    for await (const stereo of stereoOf(source)) {
      sampleCount += stereo.length / 2;
      if (sampleCount > toSamples(MAX_HOURS * 3600))
        throw new CallbackError(`The recording is over ${MAX_HOURS} hours long.`, 'Split it into its calls.');
      writer.append(stereo);
      await writer.drained();
    }
  } catch (error) {
    await writer.discard();
    throw error;
  }
  await writer.finish();
}

/** Writes a user's recording into the run as call.wav, and gives the parts in which to hear it. */
export async function takeIn({
  runPath,
  callId,
  source,
}: CallInRun & { source: CallSource }): Promise<Span[]> {
  const run = new RunFolder(runPath);
  await convert(source, run, callId);
  const recording = run.recording(callId);
  return splitAtPauses(toSeconds(await recording.sampleCount()), (side, span) => recording.read(side, span));
}

export async function hearPart({ runPath, callId, span, pauseS, vadPath }: PartTask): Promise<Part> {
  const recording = new RunFolder(runPath).recording(callId);
  const [caller, agent] = await Promise.all([recording.read('caller', span), recording.read('agent', span)]);
  const probabilitiesOf = (samples: Int16Array) => speechProbabilities(vadPath, samples);
  return { span, found: await findSides({ samples: { caller, agent }, probabilitiesOf }, pauseS) };
}
