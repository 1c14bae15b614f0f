import type { Side } from '../core/sides.ts';
import type { Span } from '../core/spans.ts';
import { type Recognizer, recognize } from '../speech/recognizer.ts';
import { type CallInRun, RunFolder } from '../store/run-folder.ts';

export interface SpanTask extends CallInRun {
  side: Side;
  span: Span;
  recognizer: Recognizer;
}

export async function wordsIn({ runPath, callId, side, span, recognizer }: SpanTask): Promise<string> {
  return recognize(recognizer, await new RunFolder(runPath).recording(callId).read(side, span));
}

export { loadRecognizer, transcribe } from '../speech/workers/recognizer.ts';
