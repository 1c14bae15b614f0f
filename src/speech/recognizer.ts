import type { RecognizerName } from '../core/plan.ts';
import { loadMoonshine, recognize as recognizeEnglish } from './moonshine.ts';
import { loadWhisper } from './whisper.ts';

export interface Recognizer {
  name: RecognizerName;
  paths: Record<string, string>;
  language: string;
}

export async function loadRecognizer({ name, paths }: Recognizer): Promise<void> {
  await (name === 'whisper' ? loadWhisper(paths) : loadMoonshine(paths));
}

/** The words in some speech. Empty text means unsure, not silent. */
export async function recognize({ name, paths, language }: Recognizer, speech: Int16Array): Promise<string> {
  return name === 'whisper'
    ? (await loadWhisper(paths)).recognize(speech, language)
    : recognizeEnglish(paths, speech);
}
