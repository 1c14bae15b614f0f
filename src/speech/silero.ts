import type { Tensor } from 'onnxruntime-node';
import { blockLevelsDb, loudestDb, SILENCE_DB } from '../audio/level.ts';
import { VAD_INPUT_SAMPLES, VAD_WINDOW_SAMPLES, VadInput } from '../audio/vad-input.ts';
import { quantile } from '../core/quantile.ts';
import { floats, floatsOf, sessionFor } from './onnx.ts';
import { QUIET_PROBABILITY, STATE_SIZE } from './vad-batch.ts';

/** About 1 s. After a block with no speech the state is reset, as it drifts on long streams. */
const BLOCK_WINDOWS = 32;
/** In long speech too it drifts, until whole words are missed. So a block that peaks under this is heard afresh. */
const SURE_PROBABILITY = 0.9;

/** A block that never rises this far over the channel's floor holds no speech, and is not listened to. */
const BLANK = { overFloorDb: 6, underPeakDb: 20, floorQuantile: 0.1 };

/** Silero's speech probability for each 32 ms of a whole recording. */
export async function speechProbabilities(modelPath: string, samples: Int16Array): Promise<Float32Array> {
  const session = await sessionFor(modelPath);
  const probabilities = new Float32Array(Math.floor(samples.length / VAD_WINDOW_SAMPLES));
  const levelsDb = blockLevelsDb(samples, VAD_WINDOW_SAMPLES);
  const floorDb = quantile(levelsDb, BLANK.floorQuantile) ?? SILENCE_DB;
  const blankDb = Math.max(
    SILENCE_DB,
    Math.min(floorDb + BLANK.overFloorDb, loudestDb(levelsDb) - BLANK.underPeakDb),
  );
  const windows = new VadInput();
  const levelled = new Float32Array(BLOCK_WINDOWS * VAD_INPUT_SAMPLES);
  const blank = floats(new Float32Array(STATE_SIZE), [1, 1, STATE_SIZE]);
  const fresh = { h: blank, c: blank };
  const listen = async (input: Tensor, from: typeof fresh) => {
    const outputs = await session.run({ input, ...from });
    const block = floatsOf(outputs, 'speech_probs');
    return { block, peak: Math.max(...block), state: { h: outputs.hn!, c: outputs.cn! } };
  };
  let state = fresh;
  for (let first = 0; first < probabilities.length; first += BLOCK_WINDOWS) {
    const count = Math.min(BLOCK_WINDOWS, probabilities.length - first);
    for (let i = 0; i < count; i++) {
      const start = (first + i) * VAD_WINDOW_SAMPLES;
      windows.next(samples.subarray(start, start + VAD_WINDOW_SAMPLES), levelled, i * VAD_INPUT_SAMPLES);
    }
    if (loudestDb(levelsDb.subarray(first, first + count)) <= blankDb) {
      state = fresh;
      continue;
    }
    const input = floats(levelled.subarray(0, count * VAD_INPUT_SAMPLES), [count, VAD_INPUT_SAMPLES]);
    let heard = await listen(input, state);
    if (state !== fresh && heard.peak >= QUIET_PROBABILITY && heard.peak < SURE_PROBABILITY) {
      const again = await listen(input, fresh);
      if (again.peak >= SURE_PROBABILITY) heard = again;
    }
    probabilities.set(heard.block, first);
    state = heard.peak < QUIET_PROBABILITY ? fresh : heard.state;
  }
  return probabilities;
}
