import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type * as ort from 'onnxruntime-node';

const require = createRequire(import.meta.url);

/** Loaded inside a task, where a failure becomes a message and not a crash. */
function runtime(): typeof ort {
  return require('onnxruntime-node');
}

const sessions = new Map<string, Promise<ort.InferenceSession>>();

/** One session per model and process. */
export function sessionFor(path: string, options: ort.InferenceSession.SessionOptions = {}) {
  const session =
    sessions.get(path) ?? runtime().InferenceSession.create(path, { intraOpNumThreads: 1, ...options });
  sessions.set(path, session);
  return session;
}

const IR_VERSION = { byte: 1, latestKnown: 9 };

/** For a file that names a later version of ONNX's format than this runtime knows, but uses nothing of it. */
export async function sessionForLater(path: string, options: ort.InferenceSession.SessionOptions) {
  const bytes = await readFile(path);
  bytes[IR_VERSION.byte] = IR_VERSION.latestKnown;
  return runtime().InferenceSession.create(bytes, { intraOpNumThreads: 1, ...options });
}

export function floats(data: Float32Array | number[], shape: number[]): ort.Tensor {
  return new (runtime().Tensor)('float32', data, shape);
}

export function integers(data: readonly number[], shape: number[]): ort.Tensor {
  return new (runtime().Tensor)('int64', BigInt64Array.from(data, BigInt), shape);
}

export function floatsOf(outputs: ort.InferenceSession.ReturnType, name: string): Float32Array {
  return outputs[name]!.data as Float32Array;
}

export function truth(value: boolean): ort.Tensor {
  return new (runtime().Tensor)('bool', [value], [1]);
}
