import { VAD_INPUT_SAMPLES, VAD_WINDOW_SAMPLES, VadInput } from '../../audio/vad-input.ts';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { floats, floatsOf, integers, sessionFor } from '../onnx.ts';
import { QUIET_PROBABILITY, STATE_SIZE, type VadBatch } from '../vad-batch.ts';

/** About 1 s. The state drifts on long streams, so it is reset in silence. */
const RESET_AFTER_WINDOWS = 32;

interface Stream {
  input: VadInput;
  state: Float32Array;
  quietWindows: number;
}

const streams = new Map<number, Stream>();

function streamFor(id: number): Stream {
  const stream = streams.get(id) ?? {
    input: new VadInput(),
    state: new Float32Array(2 * STATE_SIZE),
    quietWindows: 0,
  };
  streams.set(id, stream);
  return stream;
}

async function judgeOneEach(
  modelPath: string,
  rows: { stream: Stream; window: Int16Array }[],
): Promise<Float32Array> {
  const count = rows.length;
  const input = new Float32Array(count * VAD_INPUT_SAMPLES);
  const state = new Float32Array(2 * count * STATE_SIZE);
  const offsetOf = (half: number, row: number): number => (half * count + row) * STATE_SIZE;
  rows.forEach(({ stream, window }, row) => {
    stream.input.next(window, input, row * VAD_INPUT_SAMPLES);
    state.set(stream.state.subarray(0, STATE_SIZE), offsetOf(0, row));
    state.set(stream.state.subarray(STATE_SIZE), offsetOf(1, row));
  });
  const session = await sessionFor(modelPath);
  const outputs = await session.run({
    input: floats(input, [count, VAD_INPUT_SAMPLES]),
    state: floats(state, [2, count, STATE_SIZE]),
    sr: integers([SAMPLE_RATE_HZ], []),
  });
  const probabilities = floatsOf(outputs, 'output');
  const nextState = floatsOf(outputs, 'stateN');
  rows.forEach(({ stream }, row) => {
    for (const half of [0, 1]) {
      stream.state.set(nextState.subarray(offsetOf(half, row), offsetOf(half, row + 1)), half * STATE_SIZE);
    }
    stream.quietWindows = probabilities[row]! < QUIET_PROBABILITY ? stream.quietWindows + 1 : 0;
    if (stream.quietWindows > 0 && stream.quietWindows % RESET_AFTER_WINDOWS === 0) stream.state.fill(0);
  });
  return probabilities;
}

/** The speech probability of each window. */
export async function judge({ modelPath, ids, samples, closed }: VadBatch): Promise<Float32Array> {
  const depths = new Map<number, number>();
  const rounds: { index: number; stream: Stream; window: Int16Array }[][] = [];
  for (const [index, id] of ids.entries()) {
    const depth = depths.get(id) ?? 0;
    depths.set(id, depth + 1);
    const window = samples.subarray(index * VAD_WINDOW_SAMPLES, (index + 1) * VAD_WINDOW_SAMPLES);
    rounds[depth] ??= [];
    rounds[depth].push({ index, stream: streamFor(id), window });
  }
  const probabilities = new Float32Array(ids.length);
  for (const rows of rounds) {
    const judged = await judgeOneEach(modelPath, rows);
    for (const [row, { index }] of rows.entries()) probabilities[index] = judged[row]!;
  }
  for (const id of closed) streams.delete(id);
  return probabilities;
}
