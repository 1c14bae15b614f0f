import './setup.ts';
import { VAD_INPUT_SAMPLES, VadInput } from '../../audio/vad-input.ts';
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
    input.set(stream.input.next(window), row * VAD_INPUT_SAMPLES);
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

/** The speech probabilities of each stream's windows. */
export async function judge(batch: VadBatch): Promise<number[][]> {
  for (const id of batch.closed) streams.delete(id);
  const jobs = batch.streams.map(({ id, windows }) => ({
    stream: streamFor(id),
    windows,
    results: [] as number[],
  }));
  for (let depth = 0; ; depth++) {
    const due = jobs.filter((job) => depth < job.windows.length);
    if (due.length === 0) return jobs.map((job) => job.results);
    const rows = due.map((job) => ({ stream: job.stream, window: job.windows[depth]! }));
    const probabilities = await judgeOneEach(batch.modelPath, rows);
    for (const [row, job] of due.entries()) job.results.push(probabilities[row]!);
  }
}
