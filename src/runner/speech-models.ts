import { hasWordsToRead } from '../analysis/words/read-words.ts';
import type { RecognizerName } from '../core/plan.ts';
import type { Draft } from '../scenario/plan-calls.ts';
import { ensureModel, type FetchOptions } from '../speech/model-cache.ts';
import type { ModelName } from '../speech/models.ts';
import type { Recognizer } from '../speech/recognizer.ts';
import type { SecondLookPaths } from '../speech/second-look.ts';

export function recognizerName({ recognizer, language }: Draft): RecognizerName {
  return language === 'en' ? (recognizer ?? 'moonshine') : 'whisper';
}

/** The models that listen to calls. Each is fetched and checked once. */
export class SpeechModels {
  private readonly paths = new Map<ModelName, Promise<Record<string, string>>>();

  constructor(private readonly fetchOptions: FetchOptions) {}

  /** Fetches all that these calls can need, so that no download starts in the middle of a run. */
  async fetchFor(plans: readonly Draft[]): Promise<void> {
    const names = new Set<ModelName>(['silero', ...plans.map(recognizerName)]);
    for (const plan of plans.filter(hasWordsToRead)) await this.secondLookFor(plan);
    for (const name of names) await this.pathsOf(name);
  }

  async recognizerFor(plan: Draft): Promise<Recognizer> {
    const name = recognizerName(plan);
    return { name, paths: await this.pathsOf(name), language: plan.language };
  }

  async secondLookFor({ language }: Draft): Promise<SecondLookPaths> {
    const whisper = await this.pathsOf('whisper');
    return language === 'en' ? { whisper, moonshine: await this.pathsOf('moonshine') } : { whisper };
  }

  pathsOf(name: ModelName): Promise<Record<string, string>> {
    const paths = this.paths.get(name) ?? ensureModel(name, this.fetchOptions);
    this.paths.set(name, paths);
    return paths;
  }
}
