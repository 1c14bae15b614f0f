import { finishSpeech } from '../audio/clip.ts';
import { isHum, synthesizeHum } from '../audio/hum.ts';
import { CallbackError } from '../core/errors.ts';
import { VOICES, type VoiceId } from '../core/voices.ts';
import type { ClipCache } from './clip-cache.ts';
import { ensureModel, type FetchOptions } from './model-cache.ts';
import { MODELS } from './models.ts';
import { Worker } from './worker.ts';

/** Raise this when the same text would come out as other samples. */
const RENDER_VERSION = 2;

/** Speaks callers' lines. The model is fetched, checked and loaded only for a line that is not cached. */
export class CallerVoice {
  private readonly worker = new Worker<typeof import('./workers/kokoro.ts')>('src/speech/workers/kokoro.js', {
    urgency: 'later',
  });
  private models: Promise<[Record<string, string>, Record<string, string>]> | undefined;

  constructor(
    private readonly cache: ClipCache,
    private readonly fetchOptions: FetchOptions,
  ) {}

  async speak(text: string, voice: VoiceId, rate: number, language = 'en'): Promise<Int16Array> {
    if (isHum(text)) return finishSpeech(synthesizeHum(VOICES[voice].pitchHz));
    const foreign = language === 'en' ? [] : [language];
    const recipe = [RENDER_VERSION, MODELS.kokoro.source?.revision, voice, rate, text, ...foreign];
    return this.cache.get(recipe, () => this.render(text, voice, rate, foreign[0] ?? VOICES[voice].accent));
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private async render(text: string, voice: VoiceId, rate: number, accent: string): Promise<Int16Array> {
    this.models ??= Promise.all([
      ensureModel('kokoro', this.fetchOptions),
      ensureModel('kokoro-voices', this.fetchOptions),
    ]);
    const [paths, styles] = await this.models;
    const task = { paths, stylePath: styles[voice]!, accent, rate, text };
    const speech = await this.worker.run('speak', task);
    if (speech.length === 0) {
      throw new CallbackError(
        `The caller's voice cannot say "${text}".`,
        'Reword it, or play a WAV with `audio:`.',
      );
    }
    return speech;
  }
}
