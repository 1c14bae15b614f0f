import { type Recognizer, recognize } from '../recognizer.ts';

export { loadRecognizer } from '../recognizer.ts';

export function transcribe({
  recognizer,
  speech,
}: {
  recognizer: Recognizer;
  speech: Int16Array;
}): Promise<string> {
  return recognize(recognizer, speech);
}
