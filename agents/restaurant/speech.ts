import { readFile } from 'node:fs/promises';
import type { VadStream } from '../../src/audio/vad-input.ts';
import { ownWavSamples } from '../../src/audio/wav.ts';
import { ClipCache } from '../../src/speech/clip-cache.ts';
import { KNOWN_SPEECH, LiveVad } from '../../src/speech/live-vad.ts';
import { ensureModel, type FetchOptions } from '../../src/speech/model-cache.ts';
import { MODELS } from '../../src/speech/models.ts';
import { Worker } from '../../src/speech/worker.ts';
import { PHRASES } from './phrases.ts';

/** Raise this when the same text would come out otherwise. */
const RENDER_VERSION = 1;

/** The models that all of the agent's calls share. */
export interface Speech {
  openVad(): VadStream;
  recognize(speech: Int16Array): Promise<string>;
  speak(sentence: string): Promise<Int16Array>;
  close(): Promise<void>;
}

/** Resolves once the agent can greet and understand without delay. */
export async function loadSpeech(
  cacheDir: string,
  options: FetchOptions,
  onError: (error: unknown) => void,
): Promise<Speech> {
  const silero = await ensureModel('silero', options);
  const moonshine = await ensureModel('moonshine', options);
  const piper = await ensureModel('piper', options);
  const cache = new ClipCache(cacheDir);
  const vad = new LiveVad(silero.live!, onError);
  const ears = new Worker<typeof import('../../src/speech/workers/recognizer.ts')>(
    'src/speech/workers/recognizer.js',
  );
  const voice = new Worker<typeof import('./piper-worker.ts')>('agents/restaurant/piper-worker.js');
  const render = (text: string): Promise<Int16Array> => voice.run('speak', { paths: piper, text });
  const speech: Speech = {
    openVad: () => vad.open(),
    recognize: (samples) => ears.run('transcribe', { paths: moonshine, speech: samples }),
    speak: (text) => cache.get([RENDER_VERSION, MODELS.piper.source?.revision, text], () => render(text)),
    close: async () => void (await Promise.all([vad.close(), ears.close(), voice.close()])),
  };
  try {
    const known = ownWavSamples(await readFile(KNOWN_SPEECH.path));
    await Promise.all([vad.selfTest(), speech.recognize(known), speech.speak(PHRASES.greeting)]);
  } catch (error) {
    await speech.close();
    throw error;
  }
  const warmUp = async (): Promise<void> => {
    // One at a time, so that a call's own sentence never waits behind more than one.
    for (const phrase of Object.values(PHRASES)) await speech.speak(phrase);
    await render('Ready.');
  };
  // A call that needs the same sentence meets the same failure, and reports it.
  warmUp().catch(() => {});
  return speech;
}
