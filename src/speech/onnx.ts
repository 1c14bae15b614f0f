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

/** The exported graphs have unused parts, and each would get a warning. */
const ERRORS_ONLY = { logSeverityLevel: 3 } as const;

export function sessionOf(graph: Uint8Array): Promise<ort.InferenceSession> {
  return runtime().InferenceSession.create(graph, { intraOpNumThreads: 1, ...ERRORS_ONLY });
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
