import { yieldToCalls } from '../speech/workers/setup.ts';

yieldToCalls({ isAwaited: true });

export { loadRecognizer, transcribe } from '../speech/workers/recognizer.ts';
