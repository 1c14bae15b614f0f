// This release ships no types of its own. It re-exports the common API.
declare module 'onnxruntime-node' {
  export * from 'onnxruntime-common';
}
