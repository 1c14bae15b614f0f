import { finishSpeech } from '../audio/clip.ts';
import { isHum, synthesizeHum } from '../audio/hum.ts';
import { toFloat } from '../audio/pcm.ts';
import { CallbackError } from '../core/errors.ts';
import { VOICES, type VoiceId } from '../core/voices.ts';
import type { ClipCache } from './clip-cache.ts';
import { ensureModel, type FetchOptions } from './model-cache.ts';
import { MODELS } from './models.ts';
import { Worker } from './worker.ts';

/** Raise this when the same text would come out as other samples. */
const RENDER_VERSION = 2;

function spoken(speech: Int16Array, text: string): Int16Array {
  if (speech.length > 0) return speech;
  throw new CallbackError(
    `The caller's voice cannot say "${text}".`,
    'Reword it, or play a WAV with `audio:`.',
  );
}

/** A speech endpoint, in place of the default voice. */
export interface HostedVoice {
  /** All that decides how it sounds. */
  recipe: unknown[];
  speak(text: string, rate: number): Promise<Int16Array>;
}

export interface VoiceOptions extends FetchOptions {
  hosted?: HostedVoice;
  /** Whether calls wait for its lines. */
  isLive?: boolean;
}

/** Speaks callers' lines. The model is fetched, checked and loaded only for a line that is not cached. */
export class CallerVoice {
  private readonly worker: Worker<typeof import('./workers/kokoro.ts')>;
  private models: Promise<[Record<string, string>, Record<string, string>]> | undefined;

  constructor(
    private readonly cache: ClipCache,
    private readonly options: VoiceOptions,
  ) {
    this.worker = new Worker('src/speech/workers/kokoro.js', { urgency: options.isLive ? 'soon' : 'later' });
  }

  /** Loads the model, which the first line would otherwise wait for. */
  async warmUp(voice: VoiceId): Promise<void> {
    if (!this.options.hosted) await this.render('Hi.', voice, 1, VOICES[voice].accent);
  }

  /** `isDefault` says that the scenario names no voice of its own. */
  async speak(
    text: string,
    voice: VoiceId,
    rate: number,
    language = 'en',
    isDefault = false,
  ): Promise<Int16Array> {
    if (isHum(text)) return finishSpeech(synthesizeHum(VOICES[voice].pitchHz));
    const { hosted } = this.options;
    if (hosted && isDefault) {
      const render = async () => spoken(finishSpeech(toFloat(await hosted.speak(text, rate))), text);
      return this.cache.get([RENDER_VERSION, ...hosted.recipe, rate, text], render);
    }
    const foreign = language === 'en' ? [] : [language];
    const recipe = [RENDER_VERSION, MODELS.kokoro.source?.revision, voice, rate, text, ...foreign];
    return this.cache.get(recipe, () => this.render(text, voice, rate, foreign[0] ?? VOICES[voice].accent));
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private async render(text: string, voice: VoiceId, rate: number, accent: string): Promise<Int16Array> {
    this.models ??= Promise.all([
      ensureModel('kokoro', this.options),
      ensureModel('kokoro-voices', this.options),
    ]);
    const [paths, styles] = await this.models;
    const task = { paths, stylePath: styles[voice]!, accent, rate, text };
    return spoken(await this.worker.run('speak', task), text);
  }
}
