import * as ort from 'onnxruntime-node';

const sessions = new Map<string, Promise<ort.InferenceSession>>();

/** One session per model and process. */
export function sessionFor(path: string, options: ort.InferenceSession.SessionOptions = {}) {
  const session =
    sessions.get(path) ?? ort.InferenceSession.create(path, { intraOpNumThreads: 1, ...options });
  sessions.set(path, session);
  return session;
}

export function floats(data: Float32Array | number[], shape: number[]): ort.Tensor {
  return new ort.Tensor('float32', data, shape);
}

export function integers(data: readonly number[], shape: number[]): ort.Tensor {
  return new ort.Tensor('int64', BigInt64Array.from(data, BigInt), shape);
}

export function floatsOf(outputs: ort.InferenceSession.ReturnType, name: string): Float32Array {
  return outputs[name]!.data as Float32Array;
}
