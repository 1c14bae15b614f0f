import { type FoundSides, findSides } from '../../analysis/recorded/sides.ts';
import { CallbackError } from '../../core/errors.ts';
import type { Side } from '../../core/sides.ts';
import { toSamples } from '../../core/time.ts';
import { speechProbabilities } from '../../speech/silero.ts';
import { RunFolder } from '../../store/run-folder.ts';
import { type CallSource, stereoOf } from '../../store/two-sides.ts';

const MAX_HOURS = 4;

export interface IntakeTask {
  runPath: string;
  callId: string;
  source: CallSource;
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

/** Writes a user's recording into the run as call.wav, and finds the speech on each side of it. */
export async function takeIn({ runPath, callId, source, pauseS, vadPath }: IntakeTask): Promise<FoundSides> {
  const run = new RunFolder(runPath);
  await convert(source, run, callId);
  const recording = run.recording(callId);
  const room = new Int16Array(await recording.sampleCount());
  const channels = {
    read: (side: Side) => recording.readInto(room, side),
    probabilitiesOf: (samples: Int16Array) => speechProbabilities(vadPath, samples),
  };
  return findSides(channels, pauseS);
}
