import { readFile } from 'node:fs/promises';
import type { VadStream } from '../../src/audio/vad-input.ts';
import { ownWavSamples } from '../../src/audio/wav.ts';
import { CallerVoice } from '../../src/speech/caller-voice.ts';
import { ClipCache } from '../../src/speech/clip-cache.ts';
import { KNOWN_SPEECH, LiveVad } from '../../src/speech/live-vad.ts';
import { ensureModel, type FetchOptions } from '../../src/speech/model-cache.ts';
import { MODELS } from '../../src/speech/models.ts';
import { Worker } from '../../src/speech/worker.ts';
import { PHRASES } from './phrases.ts';
import { SPANISH_PHRASES } from './spanish.ts';

/** Raise this when the same text would come out otherwise. */
const RENDER_VERSION = 4;

/** The models that all of the agent's calls share. */
export interface Speech {
  openVad(): VadStream;
  recognize(speech: Int16Array): Promise<string>;
  speak(sentence: string): Promise<Int16Array>;
  close(): Promise<void>;
}

export type Language = 'en' | 'es';

interface Voice extends Pick<Speech, 'speak' | 'close'> {
  /** Renders what must be ready for the first call, and resolves to the rest of that work. */
  warmUp(): Promise<() => Promise<void>>;
}

async function englishVoice(cache: ClipCache, options: FetchOptions): Promise<Voice> {
  const paths = await ensureModel('piper', options);
  const worker = new Worker<typeof import('./piper-worker.ts')>('agents/restaurant/piper-worker.js', {
    urgency: 'live',
  });
  const render = (text: string): Promise<Int16Array> => worker.run('speak', { paths, text });
  const speak = (text: string): Promise<Int16Array> =>
    cache.get([RENDER_VERSION, MODELS.piper.source?.revision, text], () => render(text));
  const renderTheRest = async (): Promise<void> => {
    // One at a time, so that a call's own sentence never waits behind more than one.
    for (const phrase of Object.values(PHRASES)) await speak(phrase);
    await render('Ready.');
  };
  return {
    speak,
    close: () => worker.close(),
    warmUp: () => speak(PHRASES.greeting).then(() => renderTheRest),
  };
}

/** Kokoro is too slow to speak during a call, so all is rendered first. */
function spanishVoice(cache: ClipCache, options: FetchOptions): Voice {
  const voice = new CallerVoice(cache, options);
  const speak = (text: string): Promise<Int16Array> => voice.speak(text, 'em_alex', 1, 'es');
  const close = (): Promise<void> => voice.close();
  return {
    speak,
    close,
    warmUp: () => Promise.all(Object.values(SPANISH_PHRASES).map(speak)).then(() => close),
  };
}

/** Resolves once the agent can greet and understand without delay. */
export async function loadSpeech(
  cacheDir: string,
  options: FetchOptions,
  onError: (error: unknown) => void,
  language: Language = 'en',
): Promise<Speech> {
  const silero = await ensureModel('silero', options);
  const name = language === 'en' ? 'moonshine' : 'whisper';
  const recognizer = { name, paths: await ensureModel(name, options), language } as const;
  const voice = await (language === 'en' ? englishVoice : spanishVoice)(new ClipCache(cacheDir), options);
  const vad = new LiveVad(silero.live!, onError);
  const ears = new Worker<typeof import('../../src/speech/workers/recognizer.ts')>(
    'src/speech/workers/recognizer.js',
  );
  const speech: Speech = {
    openVad: () => vad.open(),
    recognize: (samples) => ears.run('transcribe', { recognizer, speech: samples }),
    speak: voice.speak,
    close: async () => void (await Promise.all([vad.close(), ears.close(), voice.close()])),
  };
  try {
    const known = ownWavSamples(await readFile(KNOWN_SPEECH.path));
    const [finishWarmingUp] = await Promise.all([voice.warmUp(), vad.selfTest(), speech.recognize(known)]);
    // A call that needs the same sentence meets the same failure, and reports it.
    finishWarmingUp().catch(() => {});
  } catch (error) {
    await speech.close();
    throw error;
  }
  return speech;
}
