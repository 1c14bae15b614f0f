import { VAD_INPUT_SAMPLES, VAD_WINDOW_SAMPLES, VadInput } from '../audio/vad-input.ts';
import { floats, floatsOf, sessionFor } from './onnx.ts';
import { QUIET_PROBABILITY, STATE_SIZE } from './vad-batch.ts';

/** About 1 s. After a block with no speech the state is reset, as it drifts on long streams. */
const BLOCK_WINDOWS = 32;

/** Silero's speech probability for each 32 ms of a whole recording. */
export async function speechProbabilities(modelPath: string, samples: Int16Array): Promise<Float32Array> {
  const session = await sessionFor(modelPath);
  const probabilities = new Float32Array(Math.floor(samples.length / VAD_WINDOW_SAMPLES));
  const windows = new VadInput();
  const blank = floats(new Float32Array(STATE_SIZE), [1, 1, STATE_SIZE]);
  let state = { h: blank, c: blank };
  for (let first = 0; first < probabilities.length; first += BLOCK_WINDOWS) {
    const count = Math.min(BLOCK_WINDOWS, probabilities.length - first);
    const input = new Float32Array(count * VAD_INPUT_SAMPLES);
    for (let i = 0; i < count; i++) {
      const start = (first + i) * VAD_WINDOW_SAMPLES;
      input.set(windows.next(samples.subarray(start, start + VAD_WINDOW_SAMPLES)), i * VAD_INPUT_SAMPLES);
    }
    const outputs = await session.run({ input: floats(input, [count, VAD_INPUT_SAMPLES]), ...state });
    const block = floatsOf(outputs, 'speech_probs');
    probabilities.set(block, first);
    const quiet = block.every((probability) => probability < QUIET_PROBABILITY);
    state = quiet ? { h: blank, c: blank } : { h: outputs.hn!, c: outputs.cn! };
  }
  return probabilities;
}
